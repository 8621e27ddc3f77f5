#include "core/outlet.hpp"

#include "core/engine.hpp"
#include "core/layout.hpp"

namespace toroid::msg {

void Outlet::open(unsigned core, unsigned way, const dma::RingShape& shape) {
  fifo_.open(layout::outlet_fifo(core, way), dma::priority_lane(way), shape);
  wide_counter_ = layout::wide_counter(core);
  staging_ = static_cast<Staging*>(hal::allocate(shape.slots * sizeof(Staging)));
}

unsigned Outlet::advance(Engine& engine) {
  unsigned events = 0;
  if (!unread_.empty()) {
    fifo_.refresh();
    Operation* last_read = nullptr;
    for (Operation* each = unread_.first(); each != nullptr && fifo_.has_retired(each->mark);
         each = each->next) {
      last_read = each;
    }
    if (last_read != nullptr) {
      engine.finish(unread_, *last_read);
      events = 1;
    }
  }
  return events + backlog_.resume(engine);
}

}  // namespace toroid::msg
