// All-to-all of equal blocks by direct puts. Neither moves a member's block to itself.
#pragma once

#include "collectives/bulk/conveyed.hpp"
#include "collectives/schedules/exchanges.hpp"

namespace toroid::msg {

class ConveyedAlltoall : public Conveyed {
 protected:
  ConveyedAlltoall(Team& team, const Blocks& outgoing, const Blocks& incoming);
  ~ConveyedAlltoall() = default;

  void push_substitute(Executor& round) final;

  void expose_buffers();
  void expect_blocks_in(std::byte* buffer) const;
  [[nodiscard]] Progress progress(bool moved, bool all_sent) const;

  const Job& job_;
  const Group& group_;
  Blocks outgoing_, incoming_;
  std::size_t block_bytes_;
};

/// On any group: each block goes straight to its member by adaptive routes, in a scattered order.
class DirectAlltoall final : public ConveyedAlltoall {
 public:
  DirectAlltoall(Team& team, const Blocks& outgoing, const Blocks& incoming);
  Progress advance() override;

 private:
  void open_windows(Executor& round) override;
  bool next_conveyed_round(Executor& round) override;

  std::uint32_t stride_;
  std::uint32_t distance_;
  bool begun_ = false;
};

/// On a full box: blocks move along one axis at a time, and are stored between. Each is cut into a
/// piece for each axis, and the pieces take the axes in different orders, so every axis is always
/// busy. A long axis then sets the pace, and no packet waits for it in the links of another.
///
/// A block's place in a buffer is a member. Along axes that it has travelled, that member is level
/// with its source, and along the others with its destination.
class AxesAlltoall final : public ConveyedAlltoall {
 public:
  AxesAlltoall(Team& team, const Blocks& outgoing, const Blocks& incoming);
  Progress advance() override;

 private:
  enum class Part : std::uint8_t { whole, first_half, second_half };

  void open_windows(Executor& round) override;
  bool next_conveyed_round(Executor& round) override;

  [[nodiscard]] std::byte* buffer_after(unsigned step) const;
  [[nodiscard]] std::size_t offset_of(const torus::Place& place) const;

  /// In each step, the puts that leave by one way are numbered from 0.
  [[nodiscard]] std::uint32_t puts_by(unsigned way) const;
  void put_along_axis(unsigned way, std::uint32_t number);
  void put_on_node(std::uint32_t number);
  void put_piece(const Link& link, const torus::Place& from, const torus::Place& to, unsigned axis,
                 Part part = Part::whole);

  [[nodiscard]] std::uint32_t reach_by(unsigned way) const;
  [[nodiscard]] torus::Place place_in(const Box& box, std::uint32_t number) const;
  [[nodiscard]] Box cross_section(unsigned axis) const;

  const Footprint& footprint_;
  unsigned steps_;
  unsigned step_ = 0;
  bool moving_ = false;
  std::byte* store_ = nullptr;
  std::array<std::uint32_t, layout::ways> cursors_{};
};

}  // namespace toroid::msg
