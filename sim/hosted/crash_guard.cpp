#include "hosted/crash_guard.hpp"

#include <execinfo.h>
#include <sanitizer/common_interface_defs.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#pragma weak __sanitizer_set_death_callback

namespace toroid::sim {
namespace {

thread_local CrashSite* current_site = nullptr;
thread_local sigjmp_buf* copy_in_progress = nullptr;

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (sigjmp_buf* const escape = std::exchange(copy_in_progress, nullptr)) {
    siglongjmp(*escape, 1);
  }
  if (CrashSite* const site = std::exchange(current_site, nullptr)) {
    Crash crash{signal, reinterpret_cast<std::uintptr_t>(info->si_addr), {}};
    backtrace(crash.frames.data(), static_cast<int>(crash.frames.size()));
    site->crashed(crash);
  }
  // The fault is the model's own.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void install_handlers() {
  // Its first call loads a library, which is not safe in a handler.
  void* frame = nullptr;
  backtrace(&frame, 1);

  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGABRT, SIGILL, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
  if (__sanitizer_set_death_callback == nullptr) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
      sigaction(signal, &action, nullptr);
    }
    return;
  }
  // The sanitizer's own report of those three says more.
  __sanitizer_set_death_callback([] {
    if (current_site != nullptr) {
      current_site->sanitizer_stopped();
    }
  });
}

/// A handler needs a stack of its own, since the crash may be that the rank's has run out.
class SignalStack {
 public:
  SignalStack() {
    static std::once_flag installed;
    std::call_once(installed, install_handlers);
    const stack_t stack{memory_.data(), 0, memory_.size()};
    sigaltstack(&stack, &previous_);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() { sigaltstack(&previous_, nullptr); }

 private:
  std::vector<std::byte> memory_ = std::vector<std::byte>(128 << 10);
  stack_t previous_{};
};

}  // namespace

CrashGuard::CrashGuard(CrashSite& site) {
  thread_local const SignalStack stack;
  current_site = &site;
}

CrashGuard::~CrashGuard() { current_site = nullptr; }

bool try_copy(CrashSite& site, void* to, const void* from, std::size_t bytes) {
  const CrashGuard guard{site};
  sigjmp_buf escape;
  if (sigsetjmp(escape, 0) != 0) {
    return false;
  }
  copy_in_progress = &escape;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  std::memcpy(to, from, bytes);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  copy_in_progress = nullptr;
  return true;
}

}  // namespace toroid::sim
