// In a library of its own, so that the model, the firmware and every program share one copy.
#include "hal/host.hpp"

namespace toroid::hal {

constinit thread_local HostRank host_rank{};

}  // namespace toroid::hal
