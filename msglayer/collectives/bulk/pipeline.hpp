// Broadcast and allreduce along a forest. The DMA engines move the data; a core only passes on each
// chunk, or combines it, as it comes.
#pragma once

#include "collectives/bulk/conveyed.hpp"
#include "collectives/bulk/forest.hpp"
#include "collectives/reduction.hpp"

namespace toroid::msg {

/// Bytes in a chunk of a broadcast. Short chunks fill a deep pipeline sooner; long ones cost less
/// each.
[[nodiscard]] std::uint32_t broadcast_chunk(const Forest& forest, std::size_t bytes);
[[nodiscard]] std::uint32_t reduction_chunk(const Forest& forest, std::size_t bytes);

class Pipeline final : public Conveyed {
 public:
  /// A broadcast has only `output` and `bytes`, and no `input`. An allreduce climbs the trees
  /// first. With a packer, a broadcast's `output` is only staging, and chunks are packed or
  /// unpacked in their turn.
  Pipeline(Team& team, Algorithm algorithm, std::uint32_t root, const Reduction& data,
           Packer* packer = nullptr);

  Progress advance() override;

 private:
  /// A child may be this many chunks ahead of the results, so its parent needs room for no more.
  static constexpr std::uint32_t lead = 32;

  /// Finding its place in a datatype costs about a third of what packing a short chunk does.
  static constexpr std::uint32_t packed_together = 4;

  struct Stream {
    Branch branch;
    std::size_t start, bytes;
    std::uint32_t chunks;
    std::uint32_t risen;   // chunks that have been combined and sent up, or packed
    std::uint32_t fallen;  // chunks that have been passed down every edge
    unsigned next_edge;
  };

  void open_windows(Executor& round) override;
  bool next_conveyed_round(Executor& round) override;
  void push_substitute(Executor& round) override;

  bool rise(unsigned colour);
  bool fall(unsigned colour);
  [[nodiscard]] std::uint32_t chunks_from_above(unsigned colour) const;
  [[nodiscard]] std::size_t bytes_of(const Stream& stream, std::uint32_t chunk,
                                     std::uint32_t count = 1) const;
  [[nodiscard]] unsigned word_of(unsigned colour, unsigned slot) const;
  [[nodiscard]] std::size_t landing_of(unsigned colour, unsigned slot, std::uint32_t chunk) const;

  Forest forest_;
  Reduction data_;
  Packer* packer_;
  std::uint32_t root_;
  std::size_t extent_;
  std::size_t chunk_bytes_ = 0;
  std::size_t slot_bytes_ = 0;
  std::byte* scratch_ = nullptr;
  bool begun_ = false;
  std::array<Stream, most_colours> streams_;
};

}  // namespace toroid::msg
