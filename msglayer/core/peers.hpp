// What a rank knows of each other rank. A record appears at first contact, and stays put.
#pragma once

#include <cstdint>

#include "core/block_pool.hpp"
#include "core/operation.hpp"
#include "dma/descriptor.hpp"
#include "torus/rank_map.hpp"

namespace toroid::msg {

using torus::Rank;

class Outlet;
struct EagerReceive;
struct Account;

struct Peer {
  Peer* next;
  Rank rank;
  torus::Route route;
  Outlet* outlet;
  dma::ReceptionFifoId inbox;
  std::uint8_t core;
  std::uint8_t way;
  std::uint8_t way_back;

  EagerReceive* arriving;  ///< Its messages come in order, so at most one is part way here.
  Account* account;        ///< Flow control of tagged messages, from the first that needs it.
};

/// The machine, and this rank's place in it.
struct Job {
  explicit Job(const hal::Personality& personality);

  Rank rank;
  std::uint32_t ranks;
  torus::Shape shape;
  torus::RankMap map;
  torus::Place place;
  hal::Tuning tuning;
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
