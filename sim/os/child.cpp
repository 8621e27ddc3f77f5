#include "os/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "os/installation.hpp"

namespace toroid::sim {
namespace {

constexpr Milliseconds time_to_clear_up{2000};

/// Returns only if it fails.
// NOLINTBEGIN(concurrency-mt-unsafe): a child has one thread.
void become(Command command, const Child::Setting& setting) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGPIPE, SIG_DFL);
  const char* const path = std::getenv("PATH");
  setenv(
      "PATH",
      fmt::format("{}:{}", command_folder().string(), path != nullptr ? path : "/usr/bin").c_str(),
      1);
  for (const auto& [name, value] : setting.variables) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<char*> words;
  for (std::string& word : command) {
    words.push_back(word.data());
  }
  words.push_back(nullptr);
  const int input = setting.input >= 0 ? setting.input : open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (dup2(input, STDIN_FILENO) >= 0 && dup2(setting.output, STDOUT_FILENO) >= 0 &&
      dup2(setting.errors, STDERR_FILENO) >= 0 && chdir(setting.folder.c_str()) == 0) {
    execvp(words[0], words.data());
  }
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

Child::Child(const Command& command, const Setting& setting)
    : name_{command.at(0)}, stop_signal_{setting.stop_signal} {
  // The pipe closes when the command starts, and otherwise says why it did not.
  std::array<int, 2> report{-1, -1};
  id_ = pipe2(report.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ == 0) {
    become(command, setting);
    const int error = errno;
    _exit(write(report[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  int error = id_ < 0 ? errno : 0;
  close(report[1]);
  if (id_ > 0 && read(report[0], &error, sizeof error) > 0) {
    waitpid(id_, nullptr, 0);
  }
  close(report[0]);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + name_);
  }
}

Child::~Child() {
  kill(-id_, stop_signal_);
  wait(time_to_clear_up);
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Child::wait(Milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!status_) {
    // It is reaped only by the destructor, so that its number cannot pass to another process.
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid != 0) {
      signalled_ = info.si_code != CLD_EXITED;
      status_ = info.si_status;
    } else if (std::chrono::steady_clock::now() >= deadline) {
      return false;
    } else {
      std::this_thread::sleep_for(Milliseconds{1});
    }
  }
  return true;
}

std::string Child::ending() const {
  const int status = status_.value_or(0);
  const char* const signal = signalled_ ? sigabbrev_np(status) : nullptr;
  return signalled_ ? fmt::format("{} was ended by SIG{}", name_, signal != nullptr ? signal : "RT")
                    : fmt::format("{} ended with status {}", name_, status);
}

}  // namespace toroid::sim
