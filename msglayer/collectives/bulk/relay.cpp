#include "collectives/bulk/relay.hpp"

namespace toroid::msg {

RelayedBroadcast::RelayedBroadcast(Team& team, Algorithm algorithm, std::uint32_t root,
                                   const Cargo& cargo)
    : cargo_{cargo} {
  Forest{team, algorithm, root, false}.grow(0, branch_);
}

bool RelayedBroadcast::next_round(Executor& round) {
  const Group& group = round.group();
  if (!std::exchange(branch_.is_root, true)) {
    round.receive(group.member_of(branch_.up.rank), cargo_);
    return true;
  }
  // The farthest child goes first and alone, since it has the most left to do.
  if (sent_ == branch_.edge_count) {
    return false;
  }
  round.send(group.member_of(branch_.down[sent_++].rank), cargo_);
  return true;
}

}  // namespace toroid::msg
