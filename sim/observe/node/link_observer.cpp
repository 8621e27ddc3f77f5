#include "observe/node/link_observer.hpp"

namespace toroid::sim {

std::uint64_t LinkObserver::packet_starts(unsigned port, unsigned channel, std::uint32_t bytes,
                                          std::uint32_t slowdown, Tick now) {
  LinkCounters& link = links_[port];
  const std::uint64_t ticks = std::uint64_t{beats_of(bytes)} * slowdown;
  link.slowdown = link.packets == ByChannel{} ? slowdown : std::min(link.slowdown, slowdown);
  ++link.packets[channel];
  link.bytes[channel] += bytes;
  link.beats[channel] += beats_of(bytes);
  link.busy.cover(now, now + ticks);
  return ticks;
}

void LinkObserver::tree_beat_leaves(unsigned link, std::uint32_t slowdown, Tick now) {
  ++tree_links_[link].beats;
  tree_links_[link].busy.cover(now, now + slowdown);
}

void LinkObserver::retries(unsigned link, Tick now) {
  (link < links_.size() ? links_[link].retries : tree_links_[link - links_.size()].retries)
      .add(now, 1);
}

void LinkObserver::note_waits(std::uint32_t stalled, std::uint32_t queued, Tick now) {
  constexpr unsigned channels = hal::size::channels;
  queued_.set(queued, now,
              [&](unsigned port, Tick since) { links_[port].queued.cover(since, now); });
  if (stalled == std::exchange(last_stalled_, stalled)) {
    return;
  }
  stalled_channels_.set(stalled, now, [&](unsigned bit, Tick since) {
    links_[bit / channels].stalls[bit % channels] += now - since;
  });
  std::uint32_t ports = 0;
  for (unsigned port = 0; port < links_.size(); ++port) {
    ports |= (stalled >> port * channels) % (1U << channels) != 0 ? 1U << port : 0;
  }
  stalled_.set(ports, now,
               [&](unsigned port, Tick since) { links_[port].stalled.cover(since, now); });
}

void LinkObserver::finish(const torus::Coordinates& node, const Periods& periods, Tick end,
                          Counters& into) {
  note_waits(0, 0, end);
  for (const torus::Direction way : torus::directions) {
    LinkCounters& link = links_[torus::index_of(way)];
    if (link.busy.total() + link.stalled.total() != 0) {
      link.node = node;
      link.way = way;
      for (Series* series : {&link.busy, &link.queued, &link.stalled, &link.retries}) {
        series->recut(periods);
      }
      into.links.push_back(std::move(link));
    }
  }
  for (unsigned number = 0; number < tree_links_.size(); ++number) {
    TreeLinkCounters& link = tree_links_[number];
    if (link.beats + link.retries.total() != 0) {
      link.node = node;
      link.link = number;
      link.busy.recut(periods);
      link.retries.recut(periods);
      into.tree_links.push_back(std::move(link));
    }
  }
}

}  // namespace toroid::sim
