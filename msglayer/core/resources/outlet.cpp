#include "core/resources/outlet.hpp"

#include <algorithm>

#include "core/engine.hpp"
#include "core/resources/layout.hpp"

namespace toroid::msg {

void Outlet::open(unsigned core, unsigned way, const hal::Tuning& tuning) {
  const dma::RingShape shape{tuning.injection_slots,
                             static_cast<dma::RingIndex>(tuning.first_index)};
  fifo_.open(layout::outlet_fifo(core, way), dma::priority_lane(way), shape);
  wide_counter_ = layout::wide_counter(core);
  eager_limit_ = std::min(tuning.eager_limit,
                          way == layout::on_node ? tuning.on_node_eager_limit : UINT32_MAX);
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
