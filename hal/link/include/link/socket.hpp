// How a process reaches a run. The address is the path of a Unix socket, or HOST:PORT.
// The process sends the line "toroid TOKEN RANK". The answer is the line `admitted`, after which
// frames follow, or a line that says why not.
#pragma once

#include <cstdint>

namespace toroid::link {

inline constexpr const char* address_variable = "TOROID_LINK";
inline constexpr const char* token_variable = "TOROID_TOKEN";
inline constexpr const char* rank_variable = "TOROID_RANK";
inline constexpr const char* admitted = "admitted\n";
inline constexpr unsigned longest_greeting = 256;

enum class SocketUse : std::uint8_t { connect, listen };

struct OpenSocket {
  int descriptor;
  const char* failure;  ///< Null unless the descriptor is -1.
};

OpenSocket open_socket(const char* address, SocketUse use);

}  // namespace toroid::link
