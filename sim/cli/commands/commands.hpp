// The subcommands of `toroid`. Each adds itself to the parser, and sets `status` when it has run.
#pragma once

#include <CLI/CLI.hpp>

namespace toroid::sim {

void add_run_command(CLI::App& app, char** argv, int& status);
void add_traffic_command(CLI::App& app, int& status);
void add_stress_command(CLI::App& app, int& status);
void add_machine_command(CLI::App& app);
void add_map_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_hil_command(CLI::App& app, char** argv, int& status);
void add_cable_command(CLI::App& app, int& status);

}  // namespace toroid::sim
