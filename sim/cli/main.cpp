

#include "cli/commands/commands.hpp"
#include "input/usage_error.hpp"
#include "team/hosts.hpp"

namespace toroid::sim {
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
    app.require_subcommand(0, 1);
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
      if (app.get_subcommands().empty()) {
        throw toroid::sim::UsageError{"name a subcommand; toroid --help lists them"};
      }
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
