// Stands between a host program and the firmware when a run is observed, and tells the kernel of
// each call. It is loaded only then, and the simulated clock does not count it.
#include <dcmf.h>
#include <dcmf_collectives.h>
#include <dcmf_globalcollectives.h>
#include <dcmf_multisend.h>
#include <dlfcn.h>
#include <mpi.h>

#include "hal/host.hpp"

namespace toroid {
namespace {

class CallInProgress {
 public:
  explicit CallInProgress(const char* name) { hal::host_rank.kernel->call_begins(name); }
  CallInProgress(const CallInProgress&) = delete;
  CallInProgress& operator=(const CallInProgress&) = delete;
  ~CallInProgress() { hal::host_rank.kernel->call_ends(); }
};

/// In whichever copy of the firmware the program was linked with.
void* firmware_function(const char* name) {
  return dlsym(dlopen("libtoroid.so", RTLD_NOW | RTLD_NOLOAD), name);
}

template <const char* Name, typename Function>
struct Watched;

template <const char* Name, typename Result, typename... Arguments>
struct Watched<Name, Result(Arguments...)> {
  static Result call(Arguments... arguments) {
    static void* const function = firmware_function(Name);
    const CallInProgress in_progress{Name};
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }
};

}  // namespace
}  // namespace toroid

// A symbol that the loader resolves by a function needs only a name, and no list of parameters.
#define TOROID_WATCH(function, ...)                                                       \
  static constexpr char name_of_##function[] = #function;                                 \
  extern "C" [[gnu::visibility("hidden")]] auto* find_##function() {                      \
    return &toroid::Watched<name_of_##function, decltype(function)>::call;                \
  }                                                                                       \
  extern "C" [[gnu::ifunc("find_" #function)]] decltype(function) function __VA_OPT__(, ) \
      __VA_ARGS__;

#include "call_names.inc"
