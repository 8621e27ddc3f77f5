#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "machine/usage_error.hpp"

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
  command.add_option("--threads", threads, "Host threads; results do not depend on it")
      ->check(CLI::Range(1, 256))
      ->capture_default_str();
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
  command.callback([options] { fmt::print("{}", as_toml(options->describe())); });
}

}  // namespace toroid::sim

int main(int argc, char** argv) {
  const auto fail = [](const std::exception& error, int status) {
    std::fprintf(stderr, "toroid: %s\n", error.what());
    return status;
  };
  try {
    int status = 0;
    CLI::App app{"Runs programs and traffic on the RTL of a torus supercomputer", "toroid"};
    app.require_subcommand(1);
    toroid::sim::add_run_command(app, argv, status);
    toroid::sim::add_traffic_command(app, status);
    toroid::sim::add_stress_command(app, status);
    toroid::sim::add_machine_command(app);
    toroid::sim::add_map_command(app);
    toroid::sim::add_hil_command(app, argv, status);
    toroid::sim::add_cable_command(app, status);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app.exit(request);
    }
    return status;
  } catch (const CLI::ParseError& error) {
    return fail(error, 2);
  } catch (const toroid::sim::UsageError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
