#include "model/network.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace toroid::sim {

Outlook& Outlook::operator+=(const Outlook& other) {
  next_action = std::min(next_action, other.next_action);
  packets_out += other.packets_out;
  must_stop = must_stop || other.must_stop;
  has_output = has_output || other.has_output;
  network_busy = network_busy || other.network_busy;
  return *this;
}

torus::Coordinates Network::far_end_of(torus::NodeId id, unsigned link) const {
  return link < hal::size::ports
             ? shape().neighbour(shape().coordinates_of(id), torus::directions[link])
             : shape().coordinates_of(
                   blueprint_.wiring.tree_link(id, link - hal::size::ports).node);
}

Tick Network::run() {
  for (Tick now{};;) {
    partition_.clock(now);
    Outlook all = workload_.act(now);
    all.network_busy = partition_.busy();
    all.must_stop = all.must_stop || failed_an_assertion();
    if (team_.members() > 1) {
      all = meet(all, now);
    }
    const Tick wanted = workload_.next_action(now, all);
    if (stopped_ || all.must_stop || (!all.network_busy && wanted == Tick::never)) {
      return now;
    }
    now = all.network_busy || !blueprint_.machine.skip_idle ? now + 1 : wanted;
  }
}

std::string assertion_text(Tick when) {
  return fmt::format("an assertion in the RTL failed at tick {}", count_of(when));
}

Outlook Network::meet(const Outlook& own, Tick now) {
  for (Parcel& parcel : team_.outgoing()) {
    push(parcel, own);
  }
  Outlook all;
  for (Parcel& parcel : team_.swap()) {
    all += pop<Outlook>(parcel);
    while (!parcel.empty()) {
      partition_.receive(pop<Signal>(parcel), now + 1);
    }
  }
  return all;
}

}  // namespace toroid::sim
