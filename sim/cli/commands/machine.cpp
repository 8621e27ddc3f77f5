// toroid machine: prints a machine file.
#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/network.hpp"

namespace toroid::sim {

void add_machine_command(CLI::App& app) {
  auto options = std::make_shared<MachineOptions>();
  CLI::App& command = *app.add_subcommand("machine", "Print a machine description, with every key");
  options->add_to(command);
  command.footer("Example: toroid machine --machine gemini --set memory.latency=9 > mine.toml");
  command.callback([options] { fmt::print("{}", as_toml(options->describe())); });
}

}  // namespace toroid::sim
