// Gets a class of the tree for a new team.
#pragma once

#include "collectives/executor.hpp"

namespace toroid::msg {

/// The first member claims a class, and the rest join it. If none is free, the team does without.
class Founding final : public Schedule {
 public:
  explicit Founding(Team& team) : team_{team}, claim_{team.engine().job().place.core} {}

  bool next_round(Executor& round) override;
  Progress advance() override;

 private:
  enum class Stage : std::uint8_t { start, wait_to_claim, claim, announce, join, confirm };

  Team& team_;
  tree::Claim claim_;
  tree::ClassId won_{};
  Stage stage_ = Stage::start;
};

}  // namespace toroid::msg
