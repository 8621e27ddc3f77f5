#include "team/shared_memory.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <climits>
#include <system_error>

namespace toroid::sim {

unsigned host_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return static_cast<unsigned>(std::max(CPU_COUNT(&cores), 1));
}

struct alignas(64) SharedMemory::Barrier {
  std::atomic<unsigned> arrived;
  std::atomic<unsigned> rounds_done;
  std::atomic<unsigned> sleepers;
  std::atomic<bool> abandoned;
};

struct alignas(64) SharedMemory::Tray {
  static constexpr std::size_t capacity = (64 << 10) - 64;

  std::uint32_t used;
  bool sender_has_more;  // for any member, so that all agree on another round
  std::array<std::uint8_t, capacity> bytes;
};

SharedMemory::SharedMemory(unsigned members)
    : members_{members},
      barrier_{static_cast<Barrier*>(mmap(nullptr, bytes(), PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))} {
  if (barrier_ == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot make the partitions' trays");
  }
}

SharedMemory::~SharedMemory() { munmap(barrier_, bytes()); }

void SharedMemory::abandon() const { barrier_->abandoned = true; }

std::size_t SharedMemory::bytes() const {
  return sizeof(Barrier) + sizeof(Tray) * 2 * members_ * members_;
}

SharedMemory::Tray& SharedMemory::tray(unsigned round, unsigned from, unsigned to) const {
  return reinterpret_cast<Tray*>(barrier_ + 1)[(round % 2 * members_ + from) * members_ + to];
}

SharedMemoryTransport::SharedMemoryTransport(const SharedMemory& memory, unsigned index,
                                             std::function<void()> while_waiting)
    : Transport{index, memory.members_},
      memory_{memory},
      while_waiting_{std::move(while_waiting)},
      has_own_core_{members() <= host_cores()} {}

void SharedMemoryTransport::exchange(std::span<const Parcel> outgoing, std::span<Parcel> incoming) {
  constexpr std::size_t capacity = SharedMemory::Tray::capacity;
  const std::size_t longest = std::ranges::max_element(outgoing, {}, &Parcel::size)->size();
  bool more = true;
  for (std::size_t sent = 0; more; sent += capacity, ++round_) {
    more = longest > sent + capacity;
    for (unsigned step = 1; step < members(); ++step) {
      const unsigned to = (index() + step) % members();
      const auto rest = std::span{outgoing[to]}.subspan(std::min(sent, outgoing[to].size()));
      SharedMemory::Tray& tray = memory_.tray(round_, index(), to);
      tray.used = static_cast<std::uint32_t>(std::min(rest.size(), capacity));
      tray.sender_has_more = more;
      std::copy_n(rest.begin(), tray.used, tray.bytes.begin());
    }
    meet();
    for (unsigned step = 1; step < members(); ++step) {
      const unsigned from = (index() + step) % members();
      const SharedMemory::Tray& tray = memory_.tray(round_, from, index());
      Parcel& parcel = incoming[from];
      parcel.resize(std::min(sent, parcel.size()));
      parcel.insert(parcel.end(), tray.bytes.begin(), tray.bytes.begin() + tray.used);
      more = more || tray.sender_has_more;
    }
  }
}

// std::barrier and std::atomic::wait work only within a process.
void SharedMemoryTransport::meet() {
  SharedMemory::Barrier& barrier = *memory_.barrier_;
  if (barrier.arrived.fetch_add(1) + 1 == members()) {
    barrier.arrived.store(0, std::memory_order_relaxed);
    barrier.rounds_done.fetch_add(1);
    if (barrier.sleepers != 0) {
      syscall(SYS_futex, &barrier.rounds_done, FUTEX_WAKE, INT_MAX);
    }
    return;
  }
  // Longer than it takes to wake a sleeper, or one sleep would lead to another at every tick.
  constexpr std::chrono::microseconds patience{200};
  const auto start = std::chrono::steady_clock::now();
  while (barrier.rounds_done == round_) {
    if (!has_own_core_ || std::chrono::steady_clock::now() - start > patience) {
      constexpr timespec nap{0, 200'000'000};
      ++barrier.sleepers;
      const bool timed_out =
          syscall(SYS_futex, &barrier.rounds_done, FUTEX_WAIT, round_, &nap) != 0 &&
          errno == ETIMEDOUT;
      --barrier.sleepers;
      if (timed_out && barrier.rounds_done == round_) {
        if (barrier.abandoned) {
          throw std::runtime_error("the run was abandoned");
        }
        while_waiting_();
      }
    }
  }
}

}  // namespace toroid::sim
