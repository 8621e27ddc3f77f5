#pragma once

#include <cstdint>
#include <string_view>

namespace toroid::sim {

/// Throws UsageError, naming `what`, if this computer cannot give a process that many bytes.
void require_host_memory(std::uint64_t bytes, std::string_view what);

}  // namespace toroid::sim
