// The options that watch a run, and the files that they ask for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "observe/observatory.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
}

namespace toroid::sim {

struct ObservationOptions {
  std::string stats, trace, waves;
  std::string span;
  std::vector<std::string> followed, nodes;

  /// All but --stats, which only a run of a program has.
  void add_to(CLI::App& command);

  /// The files to be written.
  [[nodiscard]] std::vector<std::string> paths() const;

  /// `machine` has the shape and the ranks. None if nothing is to be watched.
  [[nodiscard]] std::optional<Scope> scope_for(Scope machine) const;

  void write_trace_and_waves(const Findings& found, const Scope& scope,
                             const std::string& title) const;
};

}  // namespace toroid::sim
