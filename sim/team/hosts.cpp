#include "team/hosts.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <initializer_list>
#include <memory>

#include "input/usage_error.hpp"
#include "os/installation.hpp"

namespace toroid::sim {
namespace {

/// MPI itself cannot be asked yet: the command may still hand over to another executable.
unsigned from_launcher(std::initializer_list<const char*> names, unsigned otherwise) {
  for (const char* const name : names) {
    if (const char* const value = std::getenv(name)) {  // NOLINT(concurrency-mt-unsafe)
      return static_cast<unsigned>(std::strtoul(value, nullptr, 10));
    }
  }
  return otherwise;
}

std::unique_ptr<Transport> join() {
  void* const handle = dlopen(library_path("libtoroid-hosts.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw UsageError("to run under mpiexec, Toroid must be built with that MPI installed: {}",
                     dlerror());  // NOLINT(concurrency-mt-unsafe)
  }
  return std::unique_ptr<Transport>{
      reinterpret_cast<decltype(&toroid_join_hosts)>(dlsym(handle, "toroid_join_hosts"))()};
}

}  // namespace

unsigned hosts() { return from_launcher({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}, 1); }

bool speaks_for_hosts() { return from_launcher({"OMPI_COMM_WORLD_RANK", "PMI_RANK"}, 0) == 0; }

Team& team_of_hosts() {
  static const std::unique_ptr<Transport> transport = join();
  if (transport->members() != hosts()) {
    throw UsageError(
        "mpiexec started {} processes, but belongs to another MPI than Toroid was built with",
        hosts());
  }
  static Team team{*transport};
  return team;
}

}  // namespace toroid::sim
