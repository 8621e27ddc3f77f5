// What a rank knows of each other rank. A record appears at first contact, and stays put.
#pragma once

#include <cstdint>

#include "core/operation.hpp"
#include "dma/descriptor.hpp"
#include "memory/block_pool.hpp"
#include "torus/rank_map.hpp"

namespace toroid::msg {

using torus::Rank;

class Outlet;
struct EagerReceive;
struct Account;
struct Order;

struct Peer {
  Peer* next;
  Rank rank;
  torus::Route route;
  Outlet* outlet;
  dma::ReceptionFifoId inbox;
  std::uint8_t core;
  std::uint8_t way;
  std::uint8_t way_back;

  /// Messages that are part way here: at most one for each of the peer's outlets.
  EagerReceive* arriving;

  // The layers above add these when they first need them.
  Account* account;
  Order* order;
  bool has_unconfirmed_sends;
};

/// The machine, and this rank's place in it.
struct Job {
  explicit Job(const hal::Personality& personality);

  /// Writes "node-X-Y-Z" and a 0, and returns the name's length.
  int write_node_name(char* name) const;

  Rank rank;
  std::uint32_t ranks;
  torus::Shape shape;
  torus::RankMap map;
  torus::Place place;
  hal::Tuning tuning;
  hal::Paging paging;
};

class Peers {
 public:
  /// `outlets` has one for each way.
  Peers(const Job& job, Outlet* outlets, BlockPool& pool);

  [[nodiscard]] Peer& operator[](Rank rank) {
    Peer* const first = buckets_[bucket_of(rank)];
    return first != nullptr && first->rank == rank ? *first : search(rank);
  }

 private:
  /// Neighbours' ranks often differ by multiples of a power of two, which a plain mask would pile
  /// up.
  [[nodiscard]] std::uint32_t bucket_of(Rank rank) const {
    return torus::index_of(rank) * 0x9e3779b1U >> shift_;
  }

  Peer& search(Rank rank);
  Peer& meet(Rank rank);
  void insert(Peer& peer);
  void double_buckets();

  Peer** buckets_;
  unsigned shift_;
  std::uint32_t count_ = 0;
  const Job& job_;
  Outlet* outlets_;
  BlockPool& pool_;
};

}  // namespace toroid::msg
