// A short message of info alone, for callers that have no request to lend and expect no completion.
#pragma once

#include "protocols/short.hpp"

namespace toroid::msg {

/// If the outlet is busy, the notice waits in storage from the engine's pool.
void send_notice(Engine& engine, Peer& peer, Dispatch dispatch, const void* info,
                 std::uint32_t info_bytes);

}  // namespace toroid::msg
