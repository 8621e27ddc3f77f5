// Progress by interrupt: while anyone asks for it, the engine also advances as the rank computes.
#pragma once

#include "core/engine.hpp"

namespace toroid::msg {

class Interrupts {
 public:
  explicit Interrupts(Engine& engine) : engine_{engine} {}

  /// The first request must not come from a handler, which may be running with nothing masked.
  void request();
  void withdraw();

 private:
  void enable(bool on);
  [[nodiscard]] hal::RegisterAddress address_of(std::uint32_t number) const;
  static void serve();

  Engine& engine_;
  unsigned requests_ = 0;
};

}  // namespace toroid::msg
