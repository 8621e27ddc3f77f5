// A command that this process has started. Neither it nor its own children outlive this object.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace toroid::sim {

using Milliseconds = std::chrono::milliseconds;

/// A program and its arguments. No shell reads them.
using Command = std::vector<std::string>;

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

}  // namespace toroid::sim
