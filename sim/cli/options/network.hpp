// The options that describe a machine and its faults.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "machine/description.hpp"

namespace toroid::sim {

/// The options that choose a machine description.
struct MachineOptions {
  std::string name = "bgp";
  std::vector<std::string> assignments;

  void add_to(CLI::App& command);
  [[nodiscard]] Description describe() const { return describe_machine(name, assignments); }
};

/// The options of every command that builds a network.
struct NetworkOptions {
  MachineOptions machine;
  bool mesh = false;
  unsigned threads = 0;
  std::uint64_t seed = 1;
  std::vector<std::string> faults;

  void add_to(CLI::App& command);
  [[nodiscard]] Description describe() const;

  /// Every value that may name a file to be read.
  [[nodiscard]] std::vector<std::string> paths() const;
};

}  // namespace toroid::sim
