// A buffer with a share for each peer, in any of the ways that MPI lets a program describe one.
#pragma once

#include "mpi/collectives/collective_call.hpp"

namespace toroid::mpi {

/// One buffer, as the program gave it.
struct Buffer {
  const void* address;
  int count;
  MPI_Datatype datatype;

  [[nodiscard]] bool is_in_place() const { return address == MPI_IN_PLACE; }
  [[nodiscard]] Data data(Call& call) const { return call.data(address, count, datatype); }
};

class Shares {
 public:
  enum class Use : std::uint8_t { read = 1, written = 2, both = 3 };
  enum class Layout : std::uint8_t { any, for_allgather };

  [[nodiscard]] static Shares equal(const void* buffer, int count, MPI_Datatype datatype);

  /// Every peer's share is the whole buffer.
  [[nodiscard]] static Shares same(const Buffer& buffer);
  [[nodiscard]] static Shares varying(const void* buffer, const int* counts,
                                      const int* displacements, MPI_Datatype datatype);

  /// Each share has a type of its own, and one of the two arrays gives its place in bytes.
  [[nodiscard]] static Shares mixed(const void* buffer, const int* counts, const int* displacements,
                                    const MPI_Aint* offsets, const MPI_Datatype* datatypes);

  [[nodiscard]] bool is_in_place() const { return buffer_.is_in_place(); }
  [[nodiscard]] bool is_equal() const { return kind_ == Kind::equal; }
  [[nodiscard]] bool is_mixed() const { return kind_ == Kind::mixed; }

  /// The rest may be used only once this has passed.
  void check(Call& call, std::size_t peers) const;

  [[nodiscard]] Data at(Call& call, std::size_t peer) const;

  /// What every member must agree on, if the shares are equal.
  [[nodiscard]] long long bytes_each(Call& call) const;

  /// For the team. Shares that are not plain bytes are listed if they are long, and otherwise
  /// staged.
  [[nodiscard]] msg::Blocks blocks(CollectiveCall& call, Use use,
                                   Layout layout = Layout::any) const;

  /// Where the team takes a member's share from, or leaves it.
  [[nodiscard]] Data block_at(Call& call, const msg::Blocks& blocks, std::uint32_t member) const;

 private:
  enum class Kind : std::uint8_t { equal, same, varying, mixed };

  Shares(Kind kind, const Buffer& buffer) : kind_{kind}, buffer_{buffer} {}

  Kind kind_;
  Buffer buffer_;
  const int* counts_ = nullptr;
  const int* displacements_ = nullptr;
  const MPI_Aint* offsets_ = nullptr;
  const MPI_Datatype* datatypes_ = nullptr;
};

}  // namespace toroid::mpi
