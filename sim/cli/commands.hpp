// The subcommands of `toroid`. Each adds itself to the parser, and sets `status` when it has run.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/output_files.hpp"
#include "machine/description.hpp"

namespace toroid::sim {

void add_run_command(CLI::App& app, char** argv, int& status);
void add_traffic_command(CLI::App& app, int& status);
void add_stress_command(CLI::App& app, int& status);
void add_machine_command(CLI::App& app);
void add_map_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_hil_command(CLI::App& app, char** argv, int& status);
void add_cable_command(CLI::App& app, int& status);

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
};

}  // namespace toroid::sim
