// A broadcast down one multilevel tree in whole messages, which needs no agreement first.
#pragma once

#include "collectives/bulk/forest.hpp"

namespace toroid::msg {

class RelayedBroadcast final : public Schedule {
 public:
  RelayedBroadcast(Team& team, Algorithm algorithm, std::uint32_t root, const Cargo& cargo);
  bool next_round(Executor& round) override;

 private:
  Branch branch_;
  Cargo cargo_;
  unsigned sent_ = 0;
};

}  // namespace toroid::msg
