#include "hosted/host_program.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "hosted/host_core.hpp"
#include "input/usage_error.hpp"
#include "os/host_resources.hpp"
#include "os/installation.hpp"

namespace toroid::sim {
namespace {

constexpr const char* start_symbol = "toroid_rank_start_1";

template <typename Pointer>
const Pointer* table_at(std::uintptr_t address) {
  return reinterpret_cast<const Pointer*>(address);  // NOLINT(performance-no-int-to-ptr)
}

class ProgramCore final : public HostCore {
 public:
  ProgramCore(const Seat& seat, const HostProgram& program, const Image& image)
      : HostCore{seat}, file_{program.file()}, image_{image}, arguments_{program.command()} {}

 private:
  void run_program() override {
    for (std::string& argument : arguments_) {
      argv_.push_back(argument.data());
    }
    argv_.push_back(nullptr);
    image_.details.argc = static_cast<int>(arguments_.size());
    image_.details.argv = argv_.data();
    image_.start(image_.details);
  }

  [[nodiscard]] std::optional<std::string> function_at(std::uintptr_t address) const override {
    const std::uintptr_t offset = address - image_.base;
    return offset < file_.image_bytes() ? file_.function_at(offset) : std::nullopt;
  }

  const ElfFile& file_;
  Image image_;
  std::vector<std::string> arguments_;
  std::vector<char*> argv_;
};

}  // namespace

HostProgram::HostProgram(std::vector<std::string> command)
    : command_{std::move(command)}, file_{command_.at(0)} {
  if (!file_.is_shared_object() || !file_.exports(start_symbol)) {
    file_.refuse_version();
  }
  // What CMake's FindMPI links differs from a shared object only in this flag, and in taking the
  // process's own thread-local data to be its.
  if ((file_.dynamic_value(DT_FLAGS_1) & DF_1_PIE) != 0) {
    if (file_.has_thread_local_data()) {
      throw UsageError(
          "cannot run {}: it has thread-local variables, so mpicc or mpicxx itself must link it; "
          "give them to CMake as its compilers",
          file_.path());
    }
    file_.clear_dynamic_value(DT_FLAGS_1);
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

Program::Needs HostProgram::prepare(std::uint32_t ranks) {
  constexpr std::uint64_t mappings_with_stack = 7;
  const std::uint32_t ranks_per_process = ranks_for_one_process(mappings_with_stack);
  // A debugger cannot follow a job of several processes, so its copies need nothing for one.
  copied_ = ranks <= ranks_per_process ? file_.bytes() : file_.loaded_bytes();
  return {copied_.size() + HostCore::bytes_per_rank, ranks_per_process};
}

Image HostProgram::load_copy() const {
  // The loader shares a file that it has seen, so each copy is a new one. It stays open, under a
  // name that other processes can use, for debuggers.
  const int copy = copy_to_memory_file(file_.path(), copied_);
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
  // The loader looks in a global library first, so this one gets the program's calls.
  if (seat.observer != nullptr && dlopen(library_path("libtoroid-watched-calls.so").c_str(),
                                         RTLD_NOW | RTLD_GLOBAL) == nullptr) {
    throw std::runtime_error{dlerror()};  // NOLINT(concurrency-mt-unsafe)
  }
  return std::make_unique<ProgramCore>(seat, *this, load_copy());
}

}  // namespace toroid::sim
