#include "collectives/team.hpp"

#include "stack.hpp"

namespace toroid::msg {

Team::Team(Stack& stack, const Group& group, Context context)
    : engine_{stack.engine},
      mailbox_{stack.mailbox},
      commons_{stack.commons},
      group_{group},
      context_{context} {
  const Job& job = engine_.job();
  if (group.size == job.ranks && group.size > 1 && !hal::personality().tree_is_cut &&
      !std::exchange(commons_.job_class_taken, true)) {
    port.emplace(job.place.core, tree::ClassId::job);
  }
}

Team::~Team() {
  if (port && port->id() != tree::ClassId::job) {
    port->leave();
  }
  if (footprint_ != nullptr) {
    footprint_->release(engine_.pool());
    engine_.pool().discard(*footprint_);
  }
}

const Footprint& Team::footprint() {
  if (footprint_ == nullptr) {
    footprint_ = new (engine_.pool().take(sizeof(Footprint)))
        Footprint{engine_.job(), group_, engine_.pool()};
  }
  return *footprint_;
}

}  // namespace toroid::msg
