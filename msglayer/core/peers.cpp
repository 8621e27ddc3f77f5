#include "core/peers.hpp"

#include <utility>

#include "core/resources/layout.hpp"
#include "core/resources/outlet.hpp"

namespace toroid::msg {
namespace {

constexpr unsigned first_shift = 32 - 6;

std::uint32_t buckets_for(unsigned shift) { return std::uint32_t{1} << (32 - shift); }
std::size_t bytes_for(unsigned shift) { return buckets_for(shift) * sizeof(void*); }

std::uint8_t way_between(const torus::Shape& shape, const torus::Coordinates& from,
                         const torus::Coordinates& to) {
  const bool same_node = shape.node_at(from) == shape.node_at(to);
  return static_cast<std::uint8_t>(same_node ? layout::on_node
                                             : torus::index_of(shape.first_hop(from, to)));
}

}  // namespace

Peers::Peers(const Job& job, Outlet* outlets, BlockPool& pool)
    : buckets_{static_cast<Peer**>(hal::allocate(bytes_for(first_shift)))},
      shift_{first_shift},
      job_{job},
      outlets_{outlets},
      pool_{pool} {
  recent_.fill(&meet(job.rank));
}

void Peers::set_way(Peer& peer, unsigned way) const {
  peer.way = static_cast<std::uint8_t>(way);
  peer.outlet = &outlets_[way];
  peer.origin = wire::way.pack(way) | torus::index_of(job_.rank);
}

Peer& Peers::search(Rank rank) {
  Peer* peer = buckets_[bucket_of(rank)];
  while (peer != nullptr && peer->rank != rank) {
    peer = peer->next;
  }
  return *(recent_[recent_slot(rank)] = peer != nullptr ? peer : &meet(rank));
}

Peer& Peers::meet(Rank rank) {
  if (2 * ++count_ > buckets_for(shift_)) {
    double_buckets();
  }
  const torus::Place place = job_.map.place_of(rank);
  Peer& peer = pool_.make<Peer>();
  peer = {};
  peer.rank = rank;
  peer.route = torus::Route{place.node};
  peer.core = static_cast<std::uint8_t>(place.core);
  peer.delivery =
      dma::fifo_header({}, layout::inbox(place.core), 0, 0).words[hal::header::kind.word];
  peer.way_back = way_between(job_.shape, place.node, job_.place.node);
  set_way(peer, way_between(job_.shape, job_.place.node, place.node));
  insert(peer);
  return peer;
}

void Peers::insert(Peer& peer) { peer.next = std::exchange(buckets_[bucket_of(peer.rank)], &peer); }

void Peers::double_buckets() {
  const unsigned old_shift = shift_--;
  Peer** const old = std::exchange(buckets_, static_cast<Peer**>(hal::allocate(bytes_for(shift_))));
  for (std::uint32_t bucket = 0; bucket < buckets_for(old_shift); ++bucket) {
    for (Peer* peer = old[bucket]; peer != nullptr;) {
      insert(*std::exchange(peer, peer->next));
    }
  }
  hal::release(old, bytes_for(old_shift));
}

}  // namespace toroid::msg
