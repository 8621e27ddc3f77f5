// How bytes pass between the partitions of a run: through shared memory, or the host's MPI.
#pragma once

#include <span>

#include "team/parcel.hpp"

namespace toroid::sim {

class Transport {
 public:
  Transport(unsigned index, unsigned members) : index_{index}, members_{members} {}
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] unsigned index() const { return index_; }
  [[nodiscard]] unsigned members() const { return members_; }

  /// Every member calls it at once. Parcel n goes to, or comes from, member n. A member's own two
  /// are left alone.
  virtual void exchange(std::span<const Parcel> outgoing, std::span<Parcel> incoming) = 0;

 private:
  unsigned index_;
  unsigned members_;
};

}  // namespace toroid::sim

/// The one symbol of the library that holds the host's MPI. Deleting the result ends MPI.
extern "C" [[gnu::visibility("default")]] toroid::sim::Transport* toroid_join_hosts();
