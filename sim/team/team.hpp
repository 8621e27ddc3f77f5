// The partitions of one run, as each of them sees the rest. Every member runs the same code and
// makes the same calls here, whether it is a thread, a process on this host or one on another.
#pragma once

#include <exception>
#include <vector>

#include "team/transport.hpp"

namespace toroid::sim {

class Team {
 public:
  explicit Team(Transport& transport)
      : transport_{transport}, outgoing_(members()), incoming_(members()) {}

  [[nodiscard]] unsigned index() const { return transport_.index(); }
  [[nodiscard]] unsigned members() const { return transport_.members(); }

  /// The leader alone prints, and writes files.
  [[nodiscard]] bool leads() const { return index() == 0; }

  /// What the next `swap` will send to each member.
  [[nodiscard]] std::span<Parcel> outgoing() { return outgoing_; }

  /// Returns what each member sent to this one, itself included. Throws if one has given up.
  std::span<Parcel> swap();

  /// Every member's parcel, joined in the order of the members.
  Parcel pool(const Parcel& own);

  /// The same, but the result is empty for all but the leader.
  Parcel gather(Parcel own);

  /// Every member's values, in no stated order.
  template <typename Plain>
  std::vector<Plain> pool_all(const std::vector<Plain>& own) {
    Parcel parcel;
    for (const Plain& value : own) {
      push(parcel, value);
    }
    std::vector<Plain> all;
    for (parcel = pool(parcel); !parcel.empty();) {
      all.push_back(pop<Plain>(parcel));
    }
    return all;
  }

  template <typename Plain>
  Plain sum(const Plain& own) {
    Plain total{};
    for (const Plain& each : pool_all<Plain>({own})) {
      total += each;
    }
    return total;
  }

  std::uint64_t most(std::uint64_t own);
  bool any(bool own) { return most(own ? 1 : 0) != 0; }

  /// For a member that has caught `error`, in place of its next `swap`. Every member then throws
  /// the error of the first that failed.
  [[noreturn]] void give_up(const std::exception& error);

 private:
  enum class Word : std::uint8_t { goes_on, failed, misused };

  std::span<Parcel> swap_with(Word word);

  Transport& transport_;
  std::vector<Parcel> outgoing_, incoming_;
  std::exception_ptr failure_;
};

}  // namespace toroid::sim
