// A stand-in for a serial cable. One end is a pseudo-terminal, which a host cannot tell from a
// serial device. The other is the standard input and output of a command that plays the board.
#pragma once

#include <cstdint>
#include <string>

#include "os/child.hpp"

namespace toroid::sim::hil {

struct Cable {
  enum class Mishap : std::uint8_t { none, unplug, silence, reset };

  std::string device;  ///< A symbolic link to the pseudo-terminal is made here.
  Command command;
  double damage = 0;  ///< The chance for each byte, in each direction.
  double loss = 0;
  std::string seed;
  Mishap mishap = Mishap::none;
  std::uint64_t mishap_after = 0;  ///< Bytes from the board.
};

/// Returns the exit status, when the command has ended or a signal has come.
int run_cable(const Cable& cable);

}  // namespace toroid::sim::hil
