#include "protocols/send.hpp"

namespace toroid::msg {

void show_protocols(const Job& job, const char* user, std::uint32_t info_bytes) {
  if (!job.tuning.show_protocols || job.rank != Rank{0}) {
    return;
  }
  const auto protocol_at = [&](std::uint32_t bytes) {
    return &protocol_for(job, job.tuning.eager_limit, {{}, nullptr, info_bytes, nullptr, bytes});
  };
  for (std::uint32_t first = 0; first <= most_message_bytes;) {
    // Each protocol serves one run of sizes, so bisection finds where it ends.
    std::uint32_t last = first;
    for (std::uint32_t step = 1U << 30; step != 0; step /= 2) {
      if (last + step <= most_message_bytes && protocol_at(last + step) == protocol_at(first)) {
        last += step;
      }
    }
    hal::log("%s: %u to %u bytes: %s\n", user, first, last, protocol_at(first)->name);
    first = last + 1;
  }
  if (job.tuning.on_node_eager_limit < job.tuning.eager_limit) {
    hal::log("%s: within a node, eager only up to %u bytes\n", user,
             job.tuning.on_node_eager_limit);
  }
}

}  // namespace toroid::msg
