#include "hil/stand_ins/cable.hpp"

#include <pty.h>
#include <sys/socket.h>

#include <random>
#include <system_error>

#include "hil/lines/descriptor.hpp"
#include "hil/lines/stop_signals.hpp"
#include "input/usage_error.hpp"
#include "model/random.hpp"
#include "os/child.hpp"

namespace toroid::sim::hil {
namespace {

class PseudoTerminal {
 public:
  explicit PseudoTerminal(const std::string& link) : link_{link} {
    int master = -1;
    int slave = -1;
    termios raw{};
    cfmakeraw(&raw);
    if (openpty(&master, &slave, nullptr, &raw, nullptr) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a pseudo-terminal");
    }
    fcntl(master, F_SETFD, FD_CLOEXEC);
    fcntl(slave, F_SETFD, FD_CLOEXEC);
    master_ = Descriptor{master};
    slave_ = Descriptor{slave};
    std::array<char, 128> name{};
    if (ptsname_r(master, name.data(), name.size()) != 0 ||
        symlink(name.data(), link.c_str()) != 0) {
      throw UsageError("cannot make the device {}: {}", link,
                       std::generic_category().message(errno));
    }
  }
  PseudoTerminal(const PseudoTerminal&) = delete;
  PseudoTerminal& operator=(const PseudoTerminal&) = delete;
  ~PseudoTerminal() { unlink(link_.c_str()); }

  [[nodiscard]] Descriptor& end() { return master_; }

 private:
  std::string link_;
  Descriptor master_;
  Descriptor slave_;  // held open, so that hosts may come and go
};

class StandInBoard {
 public:
  explicit StandInBoard(const Command& command) {
    std::array<int, 2> pair{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a socket");
    }
    end_ = Descriptor{pair[0]};
    // A board gets no warning when its power goes.
    child_ = std::make_unique<Child>(
        command, Child::Setting{.input = pair[1], .output = pair[1], .stop_signal = SIGKILL});
    close(pair[1]);
  }

  [[nodiscard]] Descriptor& end() { return end_; }
  [[nodiscard]] Child& child() { return *child_; }

 private:
  Descriptor end_;
  std::unique_ptr<Child> child_;
};

/// One direction of the cable.
class Wire {
 public:
  Wire(const Cable& cable, std::uint64_t direction)
      : cable_{cable}, random_{number_for(cable.seed), direction} {}

  std::string carry(const std::string& bytes) {
    std::string carried;
    for (const char byte : bytes) {
      const std::uint32_t flips = random_.fraction() < cable_.damage ? 1 + random_.below(255) : 0;
      if (random_.fraction() >= cable_.loss) {
        carried += static_cast<char>(static_cast<std::uint32_t>(byte) ^ flips);
      }
    }
    return carried;
  }

 private:
  static std::uint64_t number_for(const std::string& text) {
    std::uint32_t number = 0;
    std::seed_seq(text.begin(), text.end()).generate(&number, &number + 1);
    return number;
  }

  const Cable& cable_;
  Random random_;
};

}  // namespace

int run_cable(const Cable& cable) {
  using Mishap = Cable::Mishap;
  constexpr Milliseconds moment{100};
  catch_stop_signals();
  std::optional<StandInBoard> board{cable.command};
  PseudoTerminal host{cable.device};
  Wire to_board{cable, 0};
  Wire to_host{cable, 1};
  std::uint64_t carried = 0;

  for (Mishap coming = cable.mishap; !stop_requested();) {
    std::array interests{host.end().interest(), board->end().interest()};
    poll(interests.data(), interests.size(), moment.count());
    const auto take = [](const pollfd& interest, Descriptor& end) {
      return interest.revents != 0 ? end.receive() : std::string{};
    };
    const std::string from_host = take(interests[0], host.end()).value_or("");
    const std::optional<std::string> from_board = take(interests[1], board->end());
    if (!from_board) {
      board->child().wait(10 * moment);
      throw std::runtime_error(board->child().ending());
    }
    carried += from_board->size();
    const Mishap now = carried > cable.mishap_after ? coming : Mishap::none;
    if (now == Mishap::unplug) {
      break;
    }
    if (now == Mishap::reset) {
      board.emplace(cable.command);
      coming = Mishap::none;
    } else if (now == Mishap::none) {
      board->end().send(to_board.carry(from_host));
      host.end().send(to_host.carry(*from_board));
    }
  }
  return 0;
}

}  // namespace toroid::sim::hil
