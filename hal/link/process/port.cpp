#include "port.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "link/socket.hpp"

namespace toroid::link::port {
namespace {

int line = -1;
std::optional<int> last_status;

[[noreturn]] void give_up(const char* what, const char* why) {
  std::fprintf(stderr, "%s: %s: %s\n", program_invocation_short_name, what, why);
  _exit(1);
}

[[noreturn]] void line_ended() {
  if (last_status) {
    _exit(*last_status);
  }
  give_up("the link is closed", "the run has ended");
}

const char* setting(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): before main.
  if (value == nullptr) {
    give_up(name, "not set; this program is a rank, which `toroid hil` starts or waits for");
  }
  return value;
}

}  // namespace

void attach() {
  const char* const address = setting(address_variable);
  std::array<char, longest_greeting> text{};
  std::snprintf(text.data(), text.size(), "toroid %.200s %.20s\n", setting(token_variable),
                setting(rank_variable));
  const OpenSocket socket = open_socket(address, SocketUse::connect);
  if (socket.descriptor < 0) {
    give_up(address, socket.failure);
  }
  line = socket.descriptor;
  transmit(bytes_of(text.data()));

  // A byte at a time, since frames follow the answer.
  text = {};
  char* last = text.data();
  while (last < &text.back() && recv(line, last, 1, 0) == 1 && *last != '\n') {
    ++last;
  }
  if (std::strcmp(text.data(), admitted) != 0) {
    *last = '\0';
    give_up("not admitted", last != text.data() ? text.data() : "the run gave no answer");
  }
}

void expect_end(int status) { last_status = status; }

std::size_t receive(std::span<std::byte> into) {
  const ssize_t bytes = recv(line, into.data(), into.size(), MSG_DONTWAIT);
  if (bytes == 0 || (bytes < 0 && errno != EAGAIN && errno != EINTR)) {
    line_ended();
  }
  return bytes > 0 ? static_cast<std::size_t>(bytes) : 0;
}

void transmit(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(line, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(sent));
    } else if (errno != EINTR) {
      line_ended();
    }
  }
}

void wait() {
  pollfd readable{line, POLLIN, 0};
  poll(&readable, 1, 1);
}

}  // namespace toroid::link::port
