#include "collectives/schedules/founding.hpp"

#include "collectives/schedules/doubling.hpp"

namespace toroid::msg {

bool Founding::next_round(Executor& round) {
  switch (stage_) {
    case Stage::start:
      stage_ = round.group().self == 0 ? Stage::wait_to_claim : Stage::claim;
      if (stage_ == Stage::wait_to_claim) {
        round.attend();
      }
      return true;
    case Stage::wait_to_claim:
    case Stage::claim:
      stage_ = Stage::announce;
      round.push_new<BinomialBroadcast>(round.group(), 0U, Cargo{&won_, sizeof won_});
      return true;
    case Stage::announce:
      if (won_ == tree::ClassId::job) {
        return false;
      }
      stage_ = Stage::join;
      team_.port.emplace(team_.engine().job().place.core, won_).join();
      round.attend();
      return true;
    case Stage::join:
      stage_ = Stage::confirm;
      round.push_new<DisseminationBarrier>();
      return true;
    case Stage::confirm:
      break;
  }
  return false;
}

Progress Founding::advance() {
  bool& claiming = team_.commons().claiming;
  if (stage_ == Stage::join) {
    return team_.port && team_.port->is_routed() ? Progress::done : Progress::none;
  }
  if (stage_ == Stage::wait_to_claim && !std::exchange(claiming, true)) {
    stage_ = Stage::claim;
    claim_.start();
  }
  if (stage_ != Stage::claim || !claim_.is_answered()) {
    return Progress::none;
  }
  claiming = false;
  won_ = claim_.won();
  return Progress::done;
}

}  // namespace toroid::msg
