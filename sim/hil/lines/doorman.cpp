#include "hil/lines/doorman.hpp"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <random>

#include "input/usage_error.hpp"
#include "link/socket.hpp"

namespace toroid::sim::hil {
namespace {

/// Beyond this, the caller that has said nothing for longest is dropped.
constexpr std::size_t most_callers = 64;
constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_token = 200;

std::string random_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// The time taken does not say how much of a guess was right.
bool begins_with_secret(std::string_view text, std::string_view secret) {
  unsigned difference = text.size() < secret.size() ? 1 : 0;
  for (std::size_t index = 0; index < std::min(text.size(), secret.size()); ++index) {
    difference |= static_cast<unsigned char>(text[index] ^ secret[index]);
  }
  return difference == 0;
}

std::string port_of(int socket) {
  sockaddr_storage storage{};
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t length = sizeof storage;
  std::array<char, NI_MAXSERV> port{};
  getsockname(socket, address, &length);
  getnameinfo(address, length, nullptr, 0, port.data(), port.size(), NI_NUMERICSERV);
  return port.data();
}

}  // namespace

Doorman::Doorman(const std::string& address) : address_{address} {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  const char* const given = std::getenv(link::token_variable);
  token_is_users_ = given != nullptr;
  token_ = token_is_users_ ? given : random_token();
  if (token_.size() < shortest_token || token_.size() > longest_token ||
      token_.find('\n') != std::string::npos) {
    throw UsageError("{} must be one line of {} to {} bytes", link::token_variable, shortest_token,
                     longest_token);
  }
  const link::OpenSocket socket = link::open_socket(address.c_str(), link::SocketUse::listen);
  if (socket.descriptor < 0) {
    throw UsageError("cannot listen on {}: {}", address, socket.failure);
  }
  listener_ = Descriptor{socket.descriptor};
  if (!address.starts_with('/')) {
    address_ = address.substr(0, address.rfind(':') + 1) + port_of(socket.descriptor);
  }
}

Doorman::~Doorman() {
  if (address_.starts_with('/')) {
    unlink(address_.c_str());
  }
}

void Doorman::add_interests(std::vector<pollfd>& interests) const {
  interests.push_back(listener_.interest());
  for (const Caller& caller : callers_) {
    interests.push_back(caller.socket.interest());
  }
}

void Doorman::attend(const Seat& seat) {
  if (const int socket = accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC); socket >= 0) {
    callers_.push_back({Descriptor{socket}, {}});
  }
  std::deque<Caller> still_waiting;
  for (Caller& caller : callers_) {
    if (!hear(caller, seat)) {
      still_waiting.push_back(std::move(caller));
    }
  }
  callers_ = std::move(still_waiting);
  if (callers_.size() > most_callers) {
    callers_.pop_front();
  }
}

bool Doorman::hear(Caller& caller, const Seat& seat) const {
  const std::optional<std::string> more = caller.socket.receive();
  caller.greeting += more.value_or("");
  const std::size_t end = caller.greeting.find('\n');
  if (end == std::string::npos) {
    return !more || caller.greeting.size() > link::longest_greeting;
  }
  const std::string_view line{caller.greeting.data(), end};
  const std::string password = fmt::format("toroid {} ", token_);
  if (!begins_with_secret(line, password)) {
    caller.socket.send("the token is wrong\n");
  } else if (!seat(line.substr(password.size()), caller.socket)) {
    caller.socket.send("the run is not waiting for that rank\n");
  }
  return true;
}

}  // namespace toroid::sim::hil
