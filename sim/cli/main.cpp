#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "input/usage_error.hpp"
#include "team/hosts.hpp"

namespace toroid::sim {

void MachineOptions::add_to(CLI::App& command) {
  command.add_option("--machine", name, "A built-in machine or a TOML file")
      ->type_name("NAME|FILE")
      ->capture_default_str();
  command.add_option("--set", assignments, "Change one key of the machine; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void NetworkOptions::add_to(CLI::App& command) {
  command.add_flag("--mesh", mesh, "No links round the edges");
  machine.add_to(command);
  command
      .add_option("--threads", threads,
                  "Host threads; by default as many as help. Results do not depend on it")
      ->check(CLI::Range(1, 256));
  command.add_option("--seed", seed, "For everything random in the model")->capture_default_str();
  command
      .add_option("--fault", faults,
                  "Such as corrupt=0.01, cut=0,0,0,+x@500 or a TOML file; may be repeated")
      ->type_name("SPEC")
      ->allow_extra_args(false);
}

Description NetworkOptions::describe() const {
  Description description = machine.describe();
  description.faults = parse_faults(faults);
  return description;
}

void add_machine_command(CLI::App& app) {
  auto options = std::make_shared<MachineOptions>();
  CLI::App& command = *app.add_subcommand("machine", "Print a machine description, with every key");
  options->add_to(command);
  command.footer("Example: toroid machine --machine gemini --set memory.latency=9 > mine.toml");
  command.callback([options] { fmt::print("{}", as_toml(options->describe())); });
}

namespace {

int report(const std::exception& error) {
  if (speaks_for_hosts()) {
    std::fprintf(stderr, "toroid: %s\n", error.what());
  }
  return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
}

/// Returns the exit status.
int fail(const std::exception& error) {
  try {
    if (hosts() > 1) {
      team_of_hosts().give_up(error);
    }
    return report(error);
  } catch (const std::exception& first_error) {
    return report(first_error);
  }
}

}  // namespace
}  // namespace toroid::sim

int main(int argc, char** argv) {
  try {
    int status = 0;
    CLI::App app{"Runs programs and traffic on the RTL of a torus supercomputer", "toroid"};
    app.set_version_flag("--version", "Toroid " TOROID_VERSION);
    app.footer("Example:\n  toroid-cc -O2 heat.c -o heat\n  toroid run --shape 4x4x4 ./heat");
    app.require_subcommand(1);
    toroid::sim::add_run_command(app, argv, status);
    toroid::sim::add_traffic_command(app, status);
    toroid::sim::add_stress_command(app, status);
    toroid::sim::add_machine_command(app);
    toroid::sim::add_report_command(app);
    toroid::sim::add_map_command(app);
    toroid::sim::add_hil_command(app, argv, status);
    toroid::sim::add_cable_command(app, status);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      status = toroid::sim::speaks_for_hosts() ? app.exit(request) : 0;
    }
    // The first of them may yet fail, as it writes its files.
    if (toroid::sim::hosts() > 1) {
      toroid::sim::team_of_hosts().swap();
    }
    return status;
  } catch (const CLI::ParseError& error) {
    return toroid::sim::fail(toroid::sim::UsageError{"{}", error.what()});
  } catch (const std::exception& error) {
    return toroid::sim::fail(error);
  }
}
