// The progress engine: one rank's share of the DMA engine, and the loop that keeps its work moving.
#pragma once

#include <array>

#include "core/get_counters.hpp"
#include "core/message.hpp"
#include "core/outlet.hpp"
#include "core/wire.hpp"
#include "dma/reception_fifo.hpp"
#include "memory/pin_cache.hpp"

namespace toroid::msg {

class Engine {
 public:
  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() = default;

  /// Runs handlers and completions, and returns how many things happened. It never waits.
  unsigned advance();

  /// Advances until `finished()`, asleep when there is nothing to do. `describe()` gives a
  /// hal::Waiting.
  template <typename Finished, typename Describe>
  void wait_until(Finished finished, Describe describe) {
    while (!finished()) {
      if (advance() == 0) {
        hal::wait_for_event(describe());
      }
    }
  }

  /// The same, but it advances once and returns `finished()`.
  template <typename Finished, typename Describe>
  [[nodiscard]] bool test(Finished finished, Describe describe) {
    const unsigned events = advance();
    if (finished()) {
      return true;
    }
    if (events == 0) {
      hal::polled_in_vain(describe());
    }
    return false;
  }

  /// The engine keeps a pointer to `handler`. See also EarlyMessages.
  void set_handler(Dispatch dispatch, const Handler& handler) {
    handlers_[static_cast<unsigned>(dispatch)] = &handler;
  }
  void set_every_handler(const Handler& handler) { handlers_.fill(&handler); }

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] Peer& peer(Rank rank) { return peers_[rank]; }
  [[nodiscard]] BlockPool& pool() { return pool_; }
  [[nodiscard]] bool has_work() const { return work_ != 0; }

  /// A copy of `peer` that is reached by a route of the caller's own.
  [[nodiscard]] Peer peer_by_way(Peer peer, torus::Route route, torus::Direction first_hop) {
    peer.route = route;
    peer.way = static_cast<std::uint8_t>(torus::index_of(first_hop));
    peer.outlet = &outlets_[peer.way];
    return peer;
  }

  // The rest is for protocols.

  /// `step` runs now if nothing is ahead of it in the peer's outlet, and again until it succeeds.
  void submit(const Peer& peer, Operation& operation, Operation::Step step) {
    peer.outlet->backlog().submit(*this, operation, step);
    work_ |= (peer.outlet->has_work() ? 1U : 0U) << peer.way;
  }

  void submit_for_counter(Operation& operation, Operation::Step step) {
    counters_.backlog().submit(*this, operation, step);
    work_ |= counter_work;
  }

  /// Its completion will be called from `advance`.
  void finish(Operation& operation) {
    finished_.push_back(operation);
    work_ |= finished_work;
  }

  /// The same, but after that of every operation that has used the peer's outlet before it.
  void finish_in_turn(const Peer& peer, Operation& operation) {
    if (peer.outlet->has_unread()) {
      peer.outlet->finish_on_retirement(operation);
    } else {
      finish(operation);
    }
  }

  [[nodiscard]] GetCounters& counters() { return counters_; }
  [[nodiscard]] PinCache& pins() { return pins_; }

  [[nodiscard]] const Handler& handler_for(const dma::Packet& packet) const {
    return *handlers_[packet[wire::dispatch]];
  }

  /// Local memory, as a descriptor names it.
  [[nodiscard]] dma::Location source_at(const void* memory) const {
    return layout::anywhere(job_.place.core, hal::bus_address(memory));
  }

  /// The header of a packet from this rank to `peer`'s reception FIFO.
  [[nodiscard]] torus::Header header_to(const Peer& peer, wire::Type type,
                                        std::uint32_t last_word) const {
    return dma::fifo_header(
        peer.route, peer.inbox,
        wire::typed(type, wire::way.pack(peer.way) | torus::index_of(job_.rank)), last_word);
  }

 private:
  // Bits of `work_`. The lowest are the outlets, by way.
  static constexpr std::uint32_t outlet_work = (1U << layout::ways) - 1;
  static constexpr std::uint32_t counter_work = 1U << layout::ways;
  static constexpr std::uint32_t finished_work = counter_work << 1;

  void receive(const dma::Packet& packet);
  unsigned advance_outlets();
  unsigned advance_counters(std::uint32_t landed);
  unsigned call_completions();

  dma::ReceptionFifo inbox_;
  std::uint32_t work_ = 0;
  bool advancing_ = false;
  Job job_;
  BlockPool pool_;
  std::array<Outlet, layout::ways> outlets_;
  Peers peers_;
  GetCounters counters_;
  Chain<Operation> finished_;
  PinCache pins_;
  std::array<const Handler*, most_handlers> handlers_;
};

}  // namespace toroid::msg
