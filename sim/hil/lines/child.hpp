// A command that this process has started. Neither it nor its own children outlive this object.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <map>
#include <optional>
#include <string>

#include "hil/bench.hpp"

namespace toroid::sim::hil {

class Child {
 public:
  struct Setting {
    std::filesystem::path folder = ".";
    std::map<std::string, std::string> variables{};
    int input = -1;  ///< Or none.
    int output = 1;
    int errors = 2;
    int stop_signal = SIGTERM;  ///< SIGKILL follows it.
  };

  /// Toroid's own commands are found first. Throws std::system_error if it cannot be started.
  Child(const Command& command, const Setting& setting);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Returns whether it has ended.
  bool wait(Milliseconds patience = {});

  /// Once it has ended.
  [[nodiscard]] bool succeeded() const { return !signalled_ && status_ == 0; }
  [[nodiscard]] std::string ending() const;

 private:
  std::string name_;
  int stop_signal_;
  pid_t id_;
  bool signalled_ = false;
  std::optional<int> status_;
};

/// From now on, SIGINT, SIGTERM and SIGHUP only make `stop_requested` true, so that children and
/// files are cleared away. SIGPIPE is ignored.
void catch_stop_signals();
bool stop_requested();

}  // namespace toroid::sim::hil
