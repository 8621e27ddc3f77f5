#include "hosted/host_program.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "hosted/host_core.hpp"
#include "machine/usage_error.hpp"

namespace toroid::sim {
namespace {

constexpr const char* start_symbol = "toroid_rank_start_1";

/// Each copy holds a file open, and takes this many mappings with its stack.
std::uint64_t most_ranks() {
  constexpr std::uint64_t mappings_per_rank = 7;
  constexpr std::uint64_t spare_mappings = 2000;
  constexpr std::uint64_t spare_files = 64;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  std::uint64_t mappings = 0;
  std::ifstream{"/proc/sys/vm/max_map_count"} >> mappings;
  return std::min((mappings - spare_mappings) / mappings_per_rank, files.rlim_max - spare_files);
}

template <typename Pointer>
const Pointer* table_at(std::uintptr_t address) {
  return reinterpret_cast<const Pointer*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

HostProgram::HostProgram(std::vector<std::string> command)
    : command_{std::move(command)}, file_{command_.at(0)} {
  if (!file_.is_shared_object() || !file_.exports(start_symbol)) {
    throw UsageError("cannot run {}: it was not built by this version of toroid-cc or toroid-c++",
                     file_.path());
  }
  // The dynamic loader would run these outside any rank.
  constructor_count_ = file_.dynamic_value(DT_INIT_ARRAYSZ) / sizeof(void*);
  destructor_count_ = file_.dynamic_value(DT_FINI_ARRAYSZ) / sizeof(void*);
  file_.clear_dynamic_value(DT_INIT_ARRAYSZ);
  file_.clear_dynamic_value(DT_FINI_ARRAYSZ);
}

std::string HostProgram::missing_preload() const {
  for (const std::string& library : file_.needed_libraries()) {
    if (library.starts_with("libasan.") &&
        dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr) {
      return library;
    }
  }
  return "";
}

std::uint64_t HostProgram::prepare_for(std::uint32_t ranks) {
  constexpr std::uint64_t stack_and_firmware = 128 << 10;
  if (const std::uint64_t limit = most_ranks(); ranks > limit) {
    throw UsageError(
        "{} ranks is past this computer's limit of {}, set by vm.max_map_count and ulimit -Hn",
        ranks, limit);
  }
  return ranks * (file_.bytes().size() + stack_and_firmware);
}

Image HostProgram::load_copy() const {
  // The loader shares a file that it has seen, so each copy is a new one. It stays open, under a
  // name that other processes can use, for debuggers.
  const int copy = memfd_create(
      std::filesystem::path{file_.path()}.filename().string().substr(0, 200).c_str(), MFD_CLOEXEC);
  if (copy < 0 ||
      write(copy, file_.bytes().data(), file_.bytes().size()) != std::ssize(file_.bytes())) {
    throw std::system_error(errno, std::generic_category(), "cannot copy the program for a rank");
  }
  void* const handle =
      dlopen(fmt::format("/proc/{}/fd/{}", getpid(), copy).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw UsageError("cannot run {}: {}", file_.path(),
                     dlerror());  // NOLINT(concurrency-mt-unsafe)
  }
  link_map* map = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, &map);

  Image image{
      map->l_addr, reinterpret_cast<decltype(Image::start)>(dlsym(handle, start_symbol)), {}};
  image.details.constructors =
      table_at<hal::HostStart::Constructor>(image.base + file_.dynamic_value(DT_INIT_ARRAY));
  image.details.constructor_count = constructor_count_;
  image.details.destructors =
      table_at<hal::HostStart::Destructor>(image.base + file_.dynamic_value(DT_FINI_ARRAY));
  image.details.destructor_count = destructor_count_;
  return image;
}

std::unique_ptr<Core> HostProgram::make_core(const Seat& seat) {
  return std::make_unique<HostCore>(seat, *this, load_copy());
}

}  // namespace toroid::sim
