// What a CPU back end takes from the host for its ranks.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace toroid::sim {

/// Throws UsageError unless each rank can have that many mappings, and a file open.
void require_room_for_ranks(std::uint32_t ranks, std::uint64_t mappings_per_rank);

/// Returns the descriptor of a new file in memory, which is named after `path`.
int copy_to_memory_file(const std::string& path, std::span<const char> bytes);

}  // namespace toroid::sim
