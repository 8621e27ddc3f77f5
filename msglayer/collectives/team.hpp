// A group that runs collectives, and what it has of the machine: its place, and perhaps a class of
// the tree.
#pragma once

#include <array>
#include <optional>

#include "collective_net/port.hpp"
#include "collectives/choice/footprint.hpp"
#include "hal/algorithms.hpp"
#include "tagged/mailbox.hpp"

namespace toroid::msg {

using hal::Algorithm;
using hal::CollectiveKind;

struct Stack;
class Conveyor;
class Executor;

/// What the teams of one rank must share.
struct Commons {
  Conveyor* conveyor = nullptr;  ///< Made at first need.
  bool job_class_taken = false;
  bool claiming = false;
};

/// It stays in place, and outlives its collectives.
class Team {
 public:
  /// This rank must be a member. `group` outlives the team, and no other team has its `context`.
  /// The first team to have every rank gets the tree at once; any other needs `Collective::found`.
  Team(Stack& stack, const Group& group, Context context);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] const Group& group() const { return group_; }
  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] Commons& commons() const { return commons_; }

  /// The first call takes a look at every member, unless they fill the machine.
  [[nodiscard]] const Footprint& footprint();

  /// On every member or on none.
  std::optional<tree::Port> port;

  /// Whether a collective that starts now may use the tree at once.
  [[nodiscard]] bool tree_is_free() const { return !tree_busy_; }

  /// Its last barrier was on the global interrupts by default, as the next will be.
  bool barriers_by_interrupt = false;

  /// The last choice for each kind of collective: programs repeat themselves.
  struct Decision {
    std::size_t bytes = 0;
    std::uint32_t circumstances = UINT32_MAX;
    std::uint32_t operation = 0;
    Algorithm algorithm = Algorithm::automatic;
  };
  std::array<Decision, hal::menus.size()> decisions{};

 private:
  friend Executor;

  [[nodiscard]] std::int32_t next_tag() {
    return static_cast<std::int32_t>(started_++ & INT32_MAX);
  }

  Engine& engine_;
  Mailbox& mailbox_;
  Commons& commons_;
  const Group& group_;
  Context context_;
  std::uint32_t started_ = 0;
  bool tree_busy_ = false;
  Chain<Operation> waiting_for_tree_;
  Footprint* footprint_ = nullptr;
};

}  // namespace toroid::msg
