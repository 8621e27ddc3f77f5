// Listens for processes, and admits those that know the run's token. The rest learn nothing, and
// disturb nothing.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "hil/lines/descriptor.hpp"

namespace toroid::sim::hil {

class Doorman {
 public:
  /// Takes the socket and returns true if that rank is expected.
  using Seat = std::function<bool(std::string_view rank, Descriptor& socket)>;

  /// The token is random, unless this process was given one in its environment.
  /// Throws UsageError if it cannot listen.
  explicit Doorman(const std::string& address);
  Doorman(const Doorman&) = delete;
  Doorman& operator=(const Doorman&) = delete;
  ~Doorman();

  /// With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] bool token_is_users() const { return token_is_users_; }

  void add_interests(std::vector<pollfd>& interests) const;
  void attend(const Seat& seat);

 private:
  struct Caller {
    Descriptor socket;
    std::string greeting;
  };

  /// Returns whether it has been dealt with.
  bool hear(Caller& caller, const Seat& seat) const;

  Descriptor listener_;
  std::string address_;
  std::string token_;
  bool token_is_users_ = false;
  std::deque<Caller> callers_;
};

}  // namespace toroid::sim::hil
