// The transport between partitions on one host, whether they are threads or forked processes.
#pragma once

#include <cstddef>
#include <functional>

#include "team/transport.hpp"

namespace toroid::sim {

/// How many cores this process may use.
unsigned host_cores();

/// A barrier, and two trays for each pair of members: one is filled while the other is read.
class SharedMemory {
 public:
  explicit SharedMemory(unsigned members);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  /// Members that wait for one that will never come then throw.
  void abandon() const;

 private:
  friend class SharedMemoryTransport;
  struct Barrier;
  struct Tray;

  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Tray& tray(unsigned round, unsigned from, unsigned to) const;

  unsigned members_;
  Barrier* barrier_;
};

class SharedMemoryTransport final : public Transport {
 public:
  /// `while_waiting` is called a few times a second during a long wait, and may throw.
  SharedMemoryTransport(
      const SharedMemory& memory, unsigned index, std::function<void()> while_waiting = [] {});

  void exchange(std::span<const Parcel> outgoing, std::span<Parcel> incoming) override;

 private:
  void meet();

  const SharedMemory& memory_;
  std::function<void()> while_waiting_;
  bool has_own_core_;
  unsigned round_ = 0;
};

}  // namespace toroid::sim
