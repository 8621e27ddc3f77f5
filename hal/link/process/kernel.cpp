// The `link` back end for a Linux process. It stands where the model's kernel does, so the process
// runs the very same firmware library as a simulated rank.
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "hal/clock.hpp"
#include "hal/host.hpp"
#include "heap.hpp"
#include "port.hpp"

namespace toroid::link {
namespace {

using hal::host_rank;

/// It does nothing by default, and few programs have a use for it.
constexpr int interrupt_signal = SIGURG;
constexpr std::uint64_t nanoseconds_per_second = 1'000'000'000;

std::uint64_t host_cycles() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * hal::cycles_per_second +
         static_cast<std::uint64_t>(now.tv_nsec) * hal::cycles_per_second / nanoseconds_per_second;
}

/// Sole use of the link by the program's thread, for one expression, with interrupts masked.
class Turn {
 public:
  Turn(CoreEnd& end, pthread_mutex_t& lock)
      : end_{end}, lock_{lock}, was_masked_{std::exchange(host_rank.interrupts_masked, true)} {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    pthread_mutex_lock(&lock_);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    pthread_mutex_unlock(&lock_);
    errno = program_errno_;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    host_rank.interrupts_masked = was_masked_;
  }

  CoreEnd* operator->() { return &end_; }

 private:
  CoreEnd& end_;
  pthread_mutex_t& lock_;
  bool was_masked_;
  int program_errno_ = errno;
};

class ProcessKernel final : public hal::HostKernel {
 public:
  void start() {
    host_rank.kernel = this;
    budget_spent();
    port::attach();
    end_.await_start();
    start_ = host_cycles();
    map_heap();
    program_thread_ = pthread_self();
    start_keeper();
  }

  std::uint32_t read(hal::RegisterAddress address) override { return link()->read(address); }
  void write(hal::RegisterAddress address, std::uint32_t value) override {
    link()->write(address, value);
  }

  void read_lines(hal::RegisterAddress window, void* to, std::uint32_t lines) override {
    for (std::size_t offset = 0; offset < lines * sizeof(hal::Line); offset += sizeof(hal::Line)) {
      std::memcpy(static_cast<std::byte*>(to) + offset, &link()->read_line(window),
                  sizeof(hal::Line));
    }
  }

  void write_lines(hal::RegisterAddress window, const void* from, std::uint32_t lines) override {
    hal::Line line{};
    for (std::size_t offset = 0; offset < lines * sizeof line; offset += sizeof line) {
      std::memcpy(&line, static_cast<const std::byte*>(from) + offset, sizeof line);
      link()->write_line(window, line);
    }
  }

  // The lock orders the program's stores before any burst.
  void write_barrier() override {}

  void synchronise() override { link()->serve(); }
  void budget_spent() override { host_rank.budget = INT64_MAX; }
  std::uint64_t cycles() override { return host_cycles() - start_; }

  void sleep(std::uint64_t span) override {
    for (const std::uint64_t end = cycles() + span; cycles() < end;) {
      polled_in_vain({});
    }
  }

  void wait_for_event(const hal::Waiting& note) override { link()->wait_for_event(note); }
  void note(hal::QueueChange /*change*/) override {}

  void polled_in_vain(const hal::Waiting& /*note*/) override {
    link()->polled_in_vain(host_cycles);
  }

  void set_interrupt_handler(hal::InterruptHandler handler) override { handler_ = handler; }

  void take_interrupts() override {
    if (handler_ == nullptr || std::exchange(host_rank.interrupts_masked, true)) {
      return;
    }
    const int program_errno = errno;
    // The line is known to be as the last write left it only after a round trip.
    for (link()->drain(); link()->interrupt_raised() && handler_ != nullptr; link()->drain()) {
      handler_.load()();
    }
    errno = program_errno;
    host_rank.interrupts_masked = false;
  }

  // A declaration is of addresses and not of pages, so it stays right when they are used again.
  void pin(const void* memory, std::size_t bytes) override { link()->declare(memory, bytes); }
  void unpin(const void* memory, std::size_t bytes) override { link()->withdraw(memory, bytes); }
  void set_unmap_handler(hal::UnmapHandler /*handler*/) override {}
  void unmapped(const void* /*memory*/, std::size_t /*bytes*/) override {}

  const hal::Personality& personality() override { return end_.personality(); }

  // Not malloc, which an interrupt may have cut short.
  void* allocate(std::size_t bytes) override {
    Turn turn = link();
    void* const memory = heap_.take(bytes);
    if (memory == nullptr) {
      turn->abort_job(1, "out of memory: the firmware's heap is full (kernel.firmware_heap_kib)");
    }
    return std::memset(memory, 0, bytes);
  }

  void release(void* memory, std::size_t bytes) override {
    const Turn turn = link();
    heap_.give(memory, bytes);
  }

  void print(int /*descriptor*/, const char* text, std::size_t bytes) override {
    link()->print({text, bytes});
  }

  void log(const char* format, std::va_list arguments) override {
    link()->print(formatted(format, arguments).data());
  }

  void exit(int status) override {
    std::fflush(nullptr);
    Turn turn = link();
    port::expect_end(status);
    turn->exit(status);
  }

  void abort_job(int status, const char* format, std::va_list arguments) override {
    Turn turn = link();
    port::expect_end(status);
    turn->abort_job(status, formatted(format, arguments).data());
  }

 private:
  static std::array<char, 512> formatted(const char* format, std::va_list arguments) {
    std::array<char, 512> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    return text;
  }

  Turn link() { return {end_, lock_}; }

  void map_heap() {
    const std::size_t bytes = (std::size_t{personality().memory_mib} + 1) << 20;
    void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
      end_.abort_job(1, "cannot map the firmware's heap; lower kernel.firmware_heap_kib");
    }
    heap_.give(memory, bytes);
    end_.declare(memory, bytes);
  }

  void start_keeper() {
    struct sigaction action {};
    action.sa_handler = [](int) {
      if (host_rank.kernel != nullptr) {
        host_rank.kernel->take_interrupts();
      }
    };
    action.sa_flags = SA_RESTART;
    sigaction(interrupt_signal, &action, nullptr);

    // The program's own signals must not go to the keeper.
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t keeper{};
    const auto body = [](void* self) -> void* { static_cast<ProcessKernel*>(self)->keep(); };
    if (pthread_create(&keeper, nullptr, body, this) != 0) {
      end_.abort_job(1, "cannot start the thread that serves the link");
    }
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  }

  /// A DMA engine works while its core computes. This thread stands in for the memory bus then.
  [[noreturn]] void keep() {
    for (;;) {
      port::wait();
      if (pthread_mutex_trylock(&lock_) == 0) {
        end_.serve();
        const bool raised = end_.interrupt_raised();
        pthread_mutex_unlock(&lock_);
        if (raised && handler_ != nullptr) {
          pthread_kill(program_thread_, interrupt_signal);
        }
      } else {
        const timespec moment{0, 1'000'000};
        nanosleep(&moment, nullptr);
      }
    }
  }

  CoreEnd end_;
  pthread_mutex_t lock_ = PTHREAD_MUTEX_INITIALIZER;
  hal::kernel::Heap heap_;
  std::atomic<hal::InterruptHandler> handler_ = nullptr;
  pthread_t program_thread_{};
  std::uint64_t start_ = 0;
};

constinit ProcessKernel kernel;
pid_t rank_process = 0;

/// It runs before the program's own constructors, so its exit handler runs after their destructors.
[[gnu::constructor(101)]] void start_rank() {
  // Ranks share a terminal or a pipe.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  rank_process = getpid();
  kernel.start();
  on_exit(
      [](int status, void*) {
        // A child of fork is not the rank.
        if (getpid() == rank_process) {
          kernel.exit(status);
        }
      },
      nullptr);
}

}  // namespace
}  // namespace toroid::link
