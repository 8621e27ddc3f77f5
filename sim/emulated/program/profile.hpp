// Where a rank's simulated time goes, by function.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "emulated/program/executable.hpp"
#include "team/parcel.hpp"

namespace toroid::sim::ppc {

class Profile {
 public:
  explicit Profile(const Executable& executable);

  /// A straight run of code is about to be executed.
  void note_block(Extent block, std::uint64_t cycles_so_far, std::uint32_t link_register,
                  std::uint32_t stack_pointer);
  void note_device_access() { ++rows_[current_].device_accesses; }

  /// Adds the sums of a rank that has ended, or those that another process has packed.
  void add(Profile rank);
  void pack(Parcel& parcel) const;
  void add_packed(Parcel& parcel);

  /// The function that took longest comes first.
  [[nodiscard]] std::string table() const;

 private:
  struct Row {
    std::uint64_t cycles = 0;
    std::uint64_t instructions = 0;
    std::uint64_t with_callees = 0;
    std::uint64_t calls = 0;
    std::uint64_t device_accesses = 0;
    unsigned depth = 0;  // of recursion, now

    void operator+=(const Row& other);
  };

  struct Call {
    std::size_t row;
    std::uint32_t return_address;
    std::uint32_t stack_pointer;
    std::uint64_t instructions_before;
  };

  void end_call();

  const Executable& executable_;
  std::vector<Row> rows_;  // one for each function, and a last one for all other code
  std::vector<Call> calls_;
  std::size_t current_ = 0;
  std::uint64_t cycles_ = 0;
  std::uint64_t instructions_ = 0;
};

}  // namespace toroid::sim::ppc
