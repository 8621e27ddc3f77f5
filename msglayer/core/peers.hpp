// What a rank knows of each other rank. A record appears at first contact, and stays put.
#pragma once

#include <array>
#include <cstdint>

#include "core/job.hpp"
#include "core/operation.hpp"
#include "dma/descriptor.hpp"
#include "memory/block_pool.hpp"
#include "torus/wire.hpp"

namespace toroid::msg {

namespace wire = torus::wire;

class Outlet;
struct EagerReceive;
struct Order;

/// What tagged/credits.hpp keeps of each peer. It starts as zeroes.
struct Account {
  std::int32_t spent;     ///< Pushed to the peer, less what it has paid back or granted.
  std::uint32_t owed;     ///< What the peer may push again, and has yet to be told.
  std::uint32_t granted;  ///< What the peer has been allowed beyond its equal share.
};

struct Peer {
  Peer* next;
  Outlet* outlet;
  /// Messages that are part way here: at most one for each of the peer's outlets.
  EagerReceive* arriving;
  Order* order;  ///< DCMF adds it at first need.

  Rank rank;
  // The first three words of the header of a packet for the peer's reception FIFO.
  torus::Route route;
  std::uint32_t delivery;
  std::uint32_t origin;

  Account account;
  std::uint8_t core;
  std::uint8_t way;
  std::uint8_t way_back;
  bool has_unconfirmed_sends;
};

class Peers {
 public:
  /// `outlets` has one for each way.
  Peers(const Job& job, Outlet* outlets, BlockPool& pool);

  [[nodiscard]] Peer& operator[](Rank rank) {
    Peer& guess = likeliest(rank);
    return guess.rank == rank ? guess : search(rank);
  }

  /// The record of `rank` if that has been looked up lately, and otherwise some other.
  [[nodiscard]] Peer& likeliest(Rank rank) const { return *recent_[recent_slot(rank)]; }

  /// From now on, `peer` is reached by this first hop.
  void set_way(Peer& peer, unsigned way) const;

 private:
  static constexpr unsigned recent_bits = 6;

  // Neighbours' ranks often differ by multiples of a power of two, which a plain mask would pile
  // up. The short multiplier takes one instruction, where the long one takes three.
  [[nodiscard]] static std::uint32_t recent_slot(Rank rank) {
    return torus::index_of(rank) * 0x61c9U >> (16 - recent_bits) & ((1U << recent_bits) - 1);
  }
  [[nodiscard]] std::uint32_t bucket_of(Rank rank) const {
    return torus::index_of(rank) * 0x9e3779b1U >> shift_;
  }

  Peer& search(Rank rank);
  Peer& meet(Rank rank);
  void insert(Peer& peer);
  void double_buckets();

  std::array<Peer*, 1U << recent_bits> recent_;
  Peer** buckets_;
  unsigned shift_;  // NOLINT(modernize-use-default-member-init): from a private constant.
  std::uint32_t count_ = 0;
  const Job& job_;
  Outlet* outlets_;
  BlockPool& pool_;
};

}  // namespace toroid::msg
