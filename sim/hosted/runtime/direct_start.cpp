// Lets a program be started by its own name. It then runs on one rank, as an MPI program would.
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name.
extern "C" void* __libc_stack_end;

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the section is the bare text.
extern "C" [[gnu::section(".interp"), gnu::used]] const char toroid_interpreter[] =
    TOROID_INTERPRETER;

/// The file's entry point. No function called it, so the stack is as the kernel laid it out.
extern "C"
    [[noreturn]]
#ifdef __x86_64__
    [[gnu::force_align_arg_pointer]]
#endif
    void
    toroid_direct_start() {
  const auto* const stack = static_cast<const long*>(__libc_stack_end);
  const auto count = static_cast<std::size_t>(stack[0]);
  auto** const words = static_cast<const char**>(std::calloc(count + 3, sizeof(char*)));
  // The command is found from a library of the same installation, which the loader has found.
  std::array<char, PATH_MAX> libraries{};
  dlinfo(dlopen("libtoroid-host.so", RTLD_LAZY), RTLD_DI_ORIGIN, libraries.data());
  if (asprintf(const_cast<char**>(&words[0]), "%s/../bin/toroid", libraries.data()) < 0) {
    std::abort();
  }
  words[1] = "run";
  words[2] = realpath("/proc/self/exe", nullptr);
  std::memcpy(&words[3], &stack[2], (count - 1) * sizeof(char*));
  execv(words[0], const_cast<char**>(words));
  dprintf(STDERR_FILENO, "cannot start %s: %m\n", words[0]);
  syscall(SYS_exit_group, 127);
  __builtin_unreachable();
}
