// The console, and the host's files. Errors have the same numbers on both sides.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "emulated/kernel/libc_core.hpp"
#include "hal/bytes.hpp"

namespace toroid::sim::ppc {
namespace {

// The open flags whose values are PowerPC's own.
constexpr std::uint32_t directory_flag = 040000;
constexpr std::uint32_t no_follow_flag = 0100000;
constexpr int common_flags = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_NONBLOCK |
                             O_SYNC | O_CLOEXEC | (O_TMPFILE & ~O_DIRECTORY);

struct Piece {
  std::uint32_t buffer;
  std::uint32_t bytes;
};

std::int64_t outcome(std::int64_t host_result) { return host_result < 0 ? -errno : host_result; }
bool is_console(int host) { return host == STDOUT_FILENO || host == STDERR_FILENO; }
int as_int(std::uint32_t word) { return static_cast<int>(word); }
off_t offset_of(std::uint32_t high, std::uint32_t low) {
  return static_cast<off_t>(hal::joined(high, low));
}

/// For calls that would move or cut the file to which every rank's output goes.
int unless_console(int host) { return is_console(host) ? -1 : host; }

int folder_of(const Descriptors& descriptors, std::uint32_t descriptor) {
  return as_int(descriptor) == AT_FDCWD ? AT_FDCWD : descriptors.on_host(descriptor);
}

}  // namespace

LibcCore::Result LibcCore::read_file(std::uint32_t descriptor, std::uint32_t buffer,
                                     std::uint32_t bytes) {
  return outcome(::read(unless_console(descriptors_.on_host(descriptor)),
                        writable(buffer, bytes).data(), bytes));
}

LibcCore::Result LibcCore::write_file(std::uint32_t descriptor, std::uint32_t buffer,
                                      std::uint32_t bytes) {
  const int host = descriptors_.on_host(descriptor);
  const auto* const text = reinterpret_cast<const char*>(readable(buffer, bytes).data());
  if (is_console(host)) {
    print(host, text, bytes);
    return bytes;
  }
  return outcome(::write(host, text, bytes));
}

LibcCore::Result LibcCore::open_file(int folder, std::uint32_t path, std::uint32_t flags,
                                     std::uint32_t mode) {
  const int host_flags = (as_int(flags) & common_flags) |
                         ((flags & directory_flag) != 0 ? O_DIRECTORY : 0) |
                         ((flags & no_follow_flag) != 0 ? O_NOFOLLOW : 0);
  const int host = openat(folder, text_at(path), host_flags, mode);
  return host < 0 ? -errno : descriptors_.adopt(host);
}

LibcCore::Servers LibcCore::file_calls() {
  using Words = const Arguments&;
  // A 64-bit argument takes an aligned pair of registers.
  static constexpr auto host_file = [](LibcCore& core, Words words) {
    return unless_console(core.descriptors_.on_host(words[0]));
  };
  const Server duplicate = [](LibcCore& core, Words words) {
    return core.descriptors_.copy(words[0], words[1]);
  };
  const Server flush = [](LibcCore& core, Words words) {
    return outcome(fsync(host_file(core, words)));
  };
  return {
      {"read",
       [](LibcCore& core, Words words) { return core.read_file(words[0], words[1], words[2]); }},
      {"write",
       [](LibcCore& core, Words words) { return core.write_file(words[0], words[1], words[2]); }},
      {"writev",
       [](LibcCore& core, Words words) {
         Result total = 0;
         for (std::uint32_t index = 0; index < words[2]; ++index) {
           const auto piece = core.load<Piece>(words[1] + index * std::uint32_t{sizeof(Piece)});
           const Result written = core.write_file(words[0], piece.buffer, piece.bytes);
           if (written != piece.bytes) {
             return written < 0 && total != 0 ? total : total + written;
           }
           total += written;
         }
         return total;
       }},
      {"pread64",
       [](LibcCore& core, Words words) {
         return outcome(pread(host_file(core, words), core.writable(words[1], words[2]).data(),
                              words[2], offset_of(words[4], words[5])));
       }},
      {"pwrite64",
       [](LibcCore& core, Words words) {
         return outcome(pwrite(host_file(core, words), core.readable(words[1], words[2]).data(),
                               words[2], offset_of(words[4], words[5])));
       }},
      {"openat",
       [](LibcCore& core, Words words) {
         return core.open_file(folder_of(core.descriptors_, words[0]), words[1], words[2],
                               words[3]);
       }},
      {"creat",
       [](LibcCore& core, Words words) {
         return core.open_file(AT_FDCWD, words[0], O_WRONLY | O_CREAT | O_TRUNC, words[1]);
       }},
      {"close", [](LibcCore& core, Words words) { return core.descriptors_.close(words[0]); }},
      {"dup",
       [](LibcCore& core, Words words) { return core.descriptors_.copy_to_lowest(words[0], 0); }},
      {"dup2", duplicate},
      {"dup3", duplicate},
      {"_llseek",
       [](LibcCore& core, Words words) -> Result {
         if (is_console(core.descriptors_.on_host(words[0]))) {
           return -ESPIPE;
         }
         const Result place = outcome(
             lseek(host_file(core, words), offset_of(words[1], words[2]), as_int(words[4])));
         if (place >= 0) {
           core.store(words[3], place);
         }
         return std::min<Result>(place, 0);
       }},
      {"ftruncate",
       [](LibcCore& core, Words words) {
         return outcome(ftruncate(host_file(core, words), as_int(words[1])));
       }},
      {"ftruncate64",
       [](LibcCore& core, Words words) {
         return outcome(ftruncate(host_file(core, words), offset_of(words[2], words[3])));
       }},
      {"fsync", flush},
      {"fdatasync", flush},
      {"fcntl64",
       [](LibcCore& core, Words words) -> Result {
         const int host = core.descriptors_.on_host(words[0]);
         switch (words[1]) {
           case F_DUPFD:
           case F_DUPFD_CLOEXEC:
             return core.descriptors_.copy_to_lowest(words[0], words[2]);
           case F_GETFD:
           case F_SETFD:
             return host < 0 ? -EBADF : 0;
           case F_GETFL:
             return host < 0           ? -EBADF
                    : is_console(host) ? O_WRONLY
                                       : fcntl(host, F_GETFL) & common_flags;
           case F_SETFL:
             return outcome(fcntl(unless_console(host), F_SETFL, as_int(words[2]) & common_flags));
           default:
             return -EINVAL;
         }
       }},
      {"ioctl", [](LibcCore&, Words) -> Result { return -ENOTTY; }},
      {"statx",
       [](LibcCore& core, Words words) {
         const int folder = folder_of(core.descriptors_, words[0]);
         // Whatever the model's output is, a rank sees a pipe, and so takes the same time.
         struct statx status {};
         status.stx_mask = STATX_TYPE;
         status.stx_mode = S_IFIFO;
         const Result result = is_console(folder)
                                   ? 0
                                   : outcome(statx(folder, core.text_at(words[1]), as_int(words[2]),
                                                   words[3], &status));
         core.store(words[4], status);
         return result;
       }},
      {"access",
       [](LibcCore& core, Words words) {
         return outcome(access(core.text_at(words[0]), as_int(words[1])));
       }},
      {"unlink",
       [](LibcCore& core, Words words) { return outcome(unlink(core.text_at(words[0]))); }},
      {"rename",
       [](LibcCore& core, Words words) {
         return outcome(std::rename(core.text_at(words[0]), core.text_at(words[1])));
       }},
      {"mkdir", [](LibcCore& core,
                   Words words) { return outcome(mkdir(core.text_at(words[0]), words[1])); }},
      {"rmdir", [](LibcCore& core, Words words) { return outcome(rmdir(core.text_at(words[0]))); }},
      {"readlink",
       [](LibcCore& core, Words words) -> Result {
         // libc asks as it starts. The answer would be the emulator, wherever that is installed.
         if (std::string_view{core.text_at(words[0])} == "/proc/self/exe") {
           return -ENOENT;
         }
         return outcome(readlink(core.text_at(words[0]),
                                 reinterpret_cast<char*>(core.writable(words[1], words[2]).data()),
                                 words[2]));
       }},
      {"getcwd",
       [](LibcCore& core, Words words) -> Result {
         char* const path = reinterpret_cast<char*>(core.writable(words[0], words[1]).data());
         return getcwd(path, words[1]) != nullptr ? static_cast<Result>(std::strlen(path) + 1)
                                                  : -errno;
       }},
  };
}

}  // namespace toroid::sim::ppc
