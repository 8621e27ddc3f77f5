// Turns the signals of a crash into a failure of the rank that caused them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace toroid::sim {

struct Crash {
  int signal;
  std::uintptr_t address;
  std::array<void*, 32> frames;  ///< Innermost first; unused ones are null.
};

class CrashSite {
 public:
  /// Runs on the signal stack. It must leave by switching away, and never come back.
  virtual void crashed(const Crash& crash) = 0;
  /// A sanitizer has reported an error and is about to end the process.
  virtual void sanitizer_stopped() = 0;

 protected:
  ~CrashSite() = default;
};

/// While it lives, a crash on this thread is blamed on `site`.
class CrashGuard {
 public:
  explicit CrashGuard(CrashSite& site);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();
};

/// Copies, and returns false where the copy would have crashed.
[[nodiscard]] bool try_copy(CrashSite& site, void* to, const void* from, std::size_t bytes);

}  // namespace toroid::sim
