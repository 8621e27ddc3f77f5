// What a CPU back end takes from the host for its ranks.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace toroid::sim {

/// How many ranks one process should hold, if each has that many mappings and a file open.
std::uint32_t ranks_for_one_process(std::uint64_t mappings_per_rank);

/// Returns the descriptor of a new file in memory, which is named after `path`.
int copy_to_memory_file(const std::string& path, std::span<const char> bytes);

}  // namespace toroid::sim
