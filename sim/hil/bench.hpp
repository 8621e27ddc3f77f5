// A bench: a machine, and which of its parts are real. docs/hil.md describes the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "job/job.hpp"
#include "os/child.hpp"

namespace toroid::sim::hil {

/// As in "0.5 s".
std::string seconds_text(Milliseconds span);

/// A board on a serial line. Any command may be empty.
struct Device {
  std::string path;
  std::uint32_t baud = 115'200;
  Command run;  ///< It runs for as long as the board is in use.
  Command reset;
  Command load;
};

/// Whatever is on the far end of one line.
struct Remote {
  std::optional<std::uint32_t> rank;  ///< The network board has none.
  std::optional<Device> device;       ///< A process has none.
  std::string program;

  [[nodiscard]] std::string name() const;
};

struct Timeouts {
  Milliseconds start{30'000};
  Milliseconds silence{5'000};
  Milliseconds whole_case{300'000};
};

struct Bench {
  std::filesystem::path folder;  ///< Commands run in it, and paths start from it.
  JobPlan plan;
  std::vector<std::string> files;  ///< Itself, and the machine file and programs that it names.
  std::vector<Remote> remotes;     ///< In the order of their lines. The network board is last.
  bool for_powerpc = false;
  std::string simulated_program;   ///< Empty if every rank is remote.
  Command launch;                  ///< Starts a process. If it is empty, the user does.
  std::string listen;              ///< If it is empty, a Unix socket.
  std::vector<std::string> cases;  ///< Each is the one argument of a job. "" is no argument.
  Timeouts timeouts;

  [[nodiscard]] bool has_network_board() const { return !remotes.back().rank; }
};

/// `chosen_cases`, if there are any, replace the file's. Throws UsageError.
Bench read_bench(const std::string& path, const std::vector<std::string>& chosen_cases);

}  // namespace toroid::sim::hil
