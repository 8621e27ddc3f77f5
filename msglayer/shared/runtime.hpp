// What all of a rank's shared variables have in common.
#pragma once

#include "collectives/collective.hpp"
#include "memory/storage.hpp"
#include "stack.hpp"

namespace toroid::shared {

struct Runtime : msg::Pooled {
  explicit Runtime(msg::Stack& started) : stack{started} {}

  [[nodiscard]] static Runtime& get() {
    msg::Stack& stack = msg::Stack::start();
    if (stack.shared == nullptr) {
      stack.shared = new Runtime{stack};
    }
    return *stack.shared;
  }

  msg::Stack& stack;
  msg::Group everyone{msg::Rank{0}, stack.engine.job().ranks, stack.engine.job().rank};
  msg::Team team{stack, everyone, msg::shared_context + 1};
  std::int32_t phases_made = 0;
  std::uint64_t rounds = 0;  ///< Of sends.
  std::uint64_t moves = 1;   ///< How often an array has been given new memory.
  unsigned long long bytes_received = 0;
};

}  // namespace toroid::shared
