// getopt for each rank. libc's has hidden state and no re-entrant form, but that state follows from
// the calls made so far. So each call here starts libc's afresh, and repeats this rank's earlier
// calls in silence first. That keeps libc's behaviour and messages exactly.
#include <dlfcn.h>
#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime.hpp"

extern "C" {
[[gnu::weak]] char* optarg = nullptr;
[[gnu::weak]] int optind = 1;
[[gnu::weak]] int opterr = 1;
[[gnu::weak]] int optopt = '?';
}

namespace {

/// The short forms ignore the last two arguments.
using Parser = int (*)(int, char* const*, const char*, const option*, int*);

template <typename Value>
Value& in_libc(const char* name) {
  return *static_cast<Value*>(dlsym(RTLD_DEFAULT, name));
}

struct Scan {
  char* const* argv;
  int argc;
  char** original;  // libc reorders argv as it goes
  int* starts;      // optind at each call so far
  std::size_t calls;
};

Scan scan{};

void forget_scan() {
  std::free(static_cast<void*>(scan.original));
  std::free(scan.starts);
  scan = {};
}

void record_call(int argc, char* const* argv) {
  const std::size_t argv_bytes = static_cast<std::size_t>(argc) * sizeof(char*);
  if (optind == 0 || argv != scan.argv || argc != scan.argc) {
    forget_scan();
    scan = {argv, argc, static_cast<char**>(std::malloc(argv_bytes + 1)), nullptr, 0};
    std::copy_n(argv, argc, scan.original);
  } else if (!std::equal(argv, argv + argc, scan.original)) {
    std::copy_n(scan.original, argc, const_cast<char**>(argv));
  }
  scan.starts = static_cast<int*>(reallocarray(scan.starts, scan.calls + 1, sizeof(int)));
  scan.starts[scan.calls++] = optind == 0 ? 1 : optind;
}

/// Repeating a long option must not set its flag again, since the program may have changed that.
option* without_flags(const option* options) {
  if (options == nullptr) {
    return nullptr;
  }
  std::size_t count = 0;
  while (options[count].name != nullptr) {
    ++count;
  }
  static int unused = 0;
  auto* const copy = static_cast<option*>(std::calloc(count + 1, sizeof(option)));
  for (std::size_t index = 0; index < count; ++index) {
    copy[index] = options[index];
    copy[index].flag = options[index].flag != nullptr ? &unused : nullptr;
  }
  return copy;
}

int parse(const char* name, int argc, char* const* argv, const char* letters, const option* options,
          int* index) {
  const auto libc_parse = reinterpret_cast<Parser>(dlsym(RTLD_DEFAULT, name));
  int& libc_optind = in_libc<int>("optind");
  int& libc_opterr = in_libc<int>("opterr");
  option* const quiet_options = without_flags(options);
  record_call(argc, argv);

  // Any lock that all ranks share will do, for ranks on other threads.
  flockfile(stdin);
  libc_optind = libc_opterr = 0;
  libc_parse(1, argv, letters, quiet_options, nullptr);
  for (std::size_t call = 0; call + 1 < scan.calls; ++call) {
    libc_optind = scan.starts[call];
    libc_parse(argc, argv, letters, quiet_options, nullptr);
  }
  libc_optind = scan.starts[scan.calls - 1];
  libc_opterr = opterr;
  const int result = libc_parse(argc, argv, letters, options, index);
  optind = libc_optind;
  optarg = in_libc<char*>("optarg");
  optopt = in_libc<int>("optopt");
  funlockfile(stdin);

  std::free(quiet_options);
  if (result == -1) {
    forget_scan();
  }
  return result;
}

}  // namespace

TOROID_STAND_IN int getopt(int argc, char* const* argv, const char* letters) noexcept {
  return parse("getopt", argc, argv, letters, nullptr, nullptr);
}

// What a program that asks for strict POSIX calls.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name.
TOROID_STAND_IN int __posix_getopt(int argc, char* const* argv, const char* letters) noexcept {
  return parse("__posix_getopt", argc, argv, letters, nullptr, nullptr);
}

TOROID_STAND_IN int getopt_long(int argc, char* const* argv, const char* letters,
                                const option* options, int* index) noexcept {
  return parse("getopt_long", argc, argv, letters, options, index);
}

TOROID_STAND_IN int getopt_long_only(int argc, char* const* argv, const char* letters,
                                     const option* options, int* index) noexcept {
  return parse("getopt_long_only", argc, argv, letters, options, index);
}
