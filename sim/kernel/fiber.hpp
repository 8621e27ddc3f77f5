// A stack of its own for a rank, and the switch to and from it. What the C and C++ libraries keep
// for each thread (errno, exceptions being handled) goes with the fiber.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "os/host_memory.hpp"

namespace toroid::sim {

class Fiber {
 public:
  /// `body` must never return. A fiber is dropped where it stands, as a process is. Fibers
  /// that take turns are quicker with different colours.
  Fiber(std::size_t stack_bytes, std::size_t colour, std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// From outside: runs it until it suspends. Always from the same thread.
  void resume();
  /// Asks the host for the frames that `resume` will return through.
  void prefetch() const { prefetch_bytes<512>(other_side_); }
  /// From inside.
  void suspend();

  [[nodiscard]] bool is_in_guard(std::uintptr_t address) const;

 private:
  /// The Itanium C++ ABI's __cxa_eh_globals.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  static void enter(boost::context::detail::transfer_t from);
  void swap_library_state();

  std::function<void()> body_;
  std::size_t stack_bytes_;
  std::byte* guard_;
  boost::context::detail::fcontext_t other_side_;
  int errno_ = 0;
  Exceptions exceptions_;
  int* thread_errno_ = nullptr;
  Exceptions* thread_exceptions_ = nullptr;

  // For AddressSanitizer.
  const void* outer_stack_ = nullptr;
  std::size_t outer_stack_bytes_ = 0;
};

}  // namespace toroid::sim
