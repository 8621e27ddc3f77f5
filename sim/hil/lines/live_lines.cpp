#include "hil/lines/live_lines.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <thread>

#include "hil/lines/doorman.hpp"
#include "hil/lines/serial_port.hpp"
#include "hil/lines/stop_signals.hpp"
#include "link/socket.hpp"
#include "os/child.hpp"
#include "os/scratch_folder.hpp"

namespace toroid::sim::hil {
namespace {

using Clock = std::chrono::steady_clock;

/// Time moves in steps of this, so that a log need not hold every reading.
constexpr Milliseconds step{5};
constexpr Milliseconds time_to_end{500};

std::string shell_word(const std::string& text) {
  return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

class LiveLines final : public Lines {
 public:
  explicit LiveLines(const Bench& bench) : bench_{bench}, ends_(bench.remotes.size()) {
    catch_stop_signals();
    if (!bench.remotes.front().device) {
      doorman_.emplace(filled_in(bench.listen.empty() ? "{scratch}/link" : bench.listen, {}));
    }
  }

  void begin_case(const std::string& name) override {
    case_ = name;
    arrivals_.clear();
    for (std::size_t line = 0; line < ends_.size(); ++line) {
      try {
        bench_.remotes[line].device ? start_board(line) : start_process(line);
      } catch (const std::runtime_error& error) {
        arrivals_.push_back({line, Arrival::What::closed, error.what()});
        break;
      }
    }
    start_ = Clock::now();
    now_ = {};
  }

  void end_case(bool passed) override {
    for (std::size_t line = 0; line < ends_.size(); ++line) {
      End& end = ends_[line];
      const Remote& remote = bench_.remotes[line];
      if (passed && !remote.rank) {
        continue;  // A network board needs no loading between cases.
      }
      // A process that has passed ends by itself when its line does. Any other would complain.
      if (passed && !remote.device) {
        end.descriptor = {};
        if (end.child) {
          end.child->wait(bench_.timeouts.silence);
        }
      }
      end.child.reset();
      end = {};
    }
  }

  std::vector<Arrival> listen(bool wait) override {
    std::vector<pollfd> interests;
    interests.reserve(ends_.size());
    for (const End& end : ends_) {
      interests.push_back(end.descriptor.interest());
    }
    if (doorman_) {
      doorman_->add_interests(interests);
    }
    poll(interests.data(), interests.size(), wait && arrivals_.empty() ? int{step.count()} : 0);
    require_no_stop();

    for (std::size_t line = 0; line < ends_.size(); ++line) {
      if (interests[line].revents != 0) {
        exchange(line);
      }
    }
    if (std::any_of(interests.begin() + std::ssize(ends_), interests.end(),
                    [](const pollfd& interest) { return interest.revents != 0; })) {
      doorman_->attend([&](auto rank, Descriptor& socket) { return seat(rank, socket); });
    }
    if (const auto time = duration_cast<Milliseconds>(Clock::now() - start_); time >= now_ + step) {
      now_ = time;
      look_for_failed_launches();
    }
    return std::exchange(arrivals_, {});
  }

  void transmit(std::size_t line, std::string_view bytes) override {
    ends_[line].descriptor.send(bytes);
  }

  [[nodiscard]] Milliseconds now() const override { return now_; }

 private:
  struct End {
    std::unique_ptr<Child> child;
    Descriptor descriptor;
    bool awaited = false;  ///< A process that has not attached yet.
  };

  /// Not a runtime_error, since it ends the whole run and not one case.
  struct Stopped : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "stopped by a signal"; }
  };

  static void require_no_stop() {
    if (stop_requested()) {
      throw Stopped{};
    }
  }

  /// What takes the place of a name is not read again.
  [[nodiscard]] std::string filled_in(std::string_view text, const Remote& remote) const {
    std::map<std::string_view, std::string> values{
        {"{scratch}", scratch_.path()}, {"{program}", remote.program}, {"{case}", case_}};
    if (remote.rank) {
      values["{rank}"] = std::to_string(*remote.rank);
    }
    if (remote.device) {
      values["{device}"] = filled_in(remote.device->path, {});
    }
    std::string result;
    while (!text.empty()) {
      const auto name = values.find(text.substr(0, text.find('}') + 1));
      result += name != values.end() ? name->second : text.substr(0, 1);
      text.remove_prefix(name != values.end() ? name->first.size() : 1);
    }
    return result;
  }

  [[nodiscard]] Command filled_in(const Command& words, const Remote& remote) const {
    Command command;
    for (const std::string& word : words) {
      if (word != "{case}" || !case_.empty()) {
        command.push_back(filled_in(word, remote));
      }
    }
    return command;
  }

  [[nodiscard]] std::unique_ptr<Child> start_tool(const Command& words,
                                                  const Remote& remote) const {
    return std::make_unique<Child>(
        filled_in(words, remote), Child::Setting{.folder = bench_.folder, .output = STDERR_FILENO});
  }

  void run_tool(const Command& words, const Remote& remote, std::string_view key) const {
    if (words.empty()) {
      return;
    }
    const std::unique_ptr<Child> tool = start_tool(words, remote);
    for (const auto deadline = Clock::now() + bench_.timeouts.start; !tool->wait(step);) {
      require_no_stop();
      if (Clock::now() > deadline) {
        throw std::runtime_error(fmt::format("its {} command took more than {} (timeouts.start)",
                                             key, seconds_text(bench_.timeouts.start)));
      }
    }
    if (!tool->succeeded()) {
      throw std::runtime_error(fmt::format("its {} command failed: {}", key, tool->ending()));
    }
  }

  void start_board(std::size_t line) {
    const Remote& remote = bench_.remotes[line];
    const Device& device = remote.device.value();
    End& end = ends_[line];
    const bool fresh = !end.descriptor.is_open();
    if (fresh && !device.run.empty()) {
      end.child = start_tool(device.run, remote);
    }
    run_tool(device.reset, remote, "reset");
    if (fresh) {
      run_tool(device.load, remote, "load");
      end.descriptor = await_device(end, bench_.folder / filled_in(device.path, {}), device);
    }
    arrivals_.push_back({line, Arrival::What::opened, {}});
  }

  /// A command may take a while to make the device appear.
  [[nodiscard]] Descriptor await_device(End& end, const std::filesystem::path& path,
                                        const Device& device) const {
    const bool may_appear = !device.run.empty() || !device.reset.empty() || !device.load.empty();
    const auto deadline = Clock::now() + bench_.timeouts.start;
    while (may_appear && !exists(path) && Clock::now() < deadline) {
      require_no_stop();
      if (end.child && end.child->wait()) {
        throw std::runtime_error("its run command failed: " + end.child->ending());
      }
      std::this_thread::sleep_for(step);
    }
    return open_serial_port(path, device.baud);
  }

  void start_process(std::size_t line) {
    const Remote& remote = bench_.remotes[line];
    const Doorman& doorman = doorman_.value();
    Child::Setting setting{bench_.folder,
                           {{link::address_variable, doorman.address()},
                            {link::token_variable, doorman.token()},
                            {link::rank_variable, std::to_string(remote.rank.value())}}};
    ends_[line].awaited = true;
    if (!bench_.launch.empty()) {
      ends_[line].child = std::make_unique<Child>(filled_in(bench_.launch, remote), setting);
      return;
    }
    if (doorman.token_is_users()) {
      setting.variables.erase(link::token_variable);
    }
    std::vector<std::string> words;
    words.reserve(setting.variables.size());
    for (const auto& [name, value] : setting.variables) {
      words.push_back(name + "=" + shell_word(value));
    }
    for (const std::string& word : filled_in(Command{"{program}", "{case}"}, remote)) {
      words.push_back(shell_word(word));
    }
    fmt::print(stderr, "toroid: waiting for {}. Start it with:\n  {}\n", remote.name(),
               fmt::join(words, " "));
  }

  bool seat(std::string_view rank, Descriptor& socket) {
    for (std::size_t line = 0; line < ends_.size(); ++line) {
      End& end = ends_[line];
      if (end.awaited && rank == std::to_string(bench_.remotes[line].rank.value())) {
        end.awaited = false;
        end.descriptor = std::move(socket);
        end.descriptor.send(link::admitted);
        arrivals_.push_back({line, Arrival::What::opened, {}});
        return true;
      }
    }
    return false;
  }

  void exchange(std::size_t line) {
    End& end = ends_[line];
    end.descriptor.send();
    std::optional<std::string> bytes = end.descriptor.receive();
    if (!bytes) {
      end.descriptor = {};
      std::string cause = bench_.remotes[line].device ? "its device has been unplugged or closed"
                                                      : "its process has closed the connection";
      if (end.child && end.child->wait(time_to_end)) {
        cause += "; " + end.child->ending();
      }
      arrivals_.push_back({line, Arrival::What::closed, cause});
    } else if (!bytes->empty()) {
      arrivals_.push_back({line, Arrival::What::bytes, std::move(*bytes)});
    }
  }

  /// A launcher may well succeed and leave its process running.
  void look_for_failed_launches() {
    for (std::size_t line = 0; line < ends_.size(); ++line) {
      const End& end = ends_[line];
      if (end.awaited && end.child && end.child->wait() && !end.child->succeeded()) {
        arrivals_.push_back(
            {line, Arrival::What::closed, end.child->ending() + " before it had attached"});
      }
    }
  }

  const Bench& bench_;
  ScratchFolder scratch_{"toroid-"};
  std::string case_;
  std::optional<Doorman> doorman_;
  std::vector<End> ends_;
  std::vector<Arrival> arrivals_;
  Clock::time_point start_;
  Milliseconds now_{};
};

}  // namespace

std::unique_ptr<Lines> open_live_lines(const Bench& bench) {
  return std::make_unique<LiveLines>(bench);
}

}  // namespace toroid::sim::hil
