#include "cli/options/network.hpp"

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

std::vector<std::string> NetworkOptions::paths() const {
  std::vector<std::string> all = faults;
  all.push_back(machine.name);
  return all;
}

}  // namespace toroid::sim
