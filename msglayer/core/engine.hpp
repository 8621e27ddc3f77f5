// The progress engine: one rank's share of the DMA engine, and the loop that keeps its work moving.
#pragma once

#include <array>

#include "core/get_counters.hpp"
#include "core/message.hpp"
#include "core/outlet.hpp"
#include "core/wire.hpp"
#include "dma/reception_fifo.hpp"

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

  void set_handler(Dispatch dispatch, const Handler& handler) {
    handlers_[static_cast<unsigned>(dispatch)] = handler;
  }

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] Peer& peer(Rank rank) { return peers_[rank]; }
  [[nodiscard]] BlockPool& pool() { return pool_; }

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

  /// Its completion will be called before `advance` next returns.
  void finish(Operation& operation) {
    finished_.push_back(operation);
    work_ |= finished_work;
  }

  [[nodiscard]] GetCounters& counters() { return counters_; }

  [[nodiscard]] const Handler& handler_for(const dma::Packet& packet) const {
    return handlers_[packet[wire::dispatch]];
  }

  /// Local memory, as a descriptor names it.
  [[nodiscard]] dma::Location source_at(const void* memory) const {
    return layout::anywhere(job_.place.core, hal::bus_address(memory));
  }

  /// The header of a packet from this rank to `peer`'s reception FIFO.
  [[nodiscard]] torus::Header header_to(const Peer& peer, wire::Type type,
                                        std::uint32_t last_word) const {
    return dma::fifo_header(peer.route, peer.inbox, wire::typed(type, torus::index_of(job_.rank)),
                            last_word);
  }

 private:
  // Bits of `work_`. The lowest are the outlets, by way.
  static constexpr std::uint32_t outlet_work = (1U << layout::ways) - 1;
  static constexpr std::uint32_t counter_work = 1U << layout::ways;
  static constexpr std::uint32_t finished_work = counter_work << 1;

  void receive(const dma::Packet& packet);
  unsigned advance_outlets();
  unsigned advance_counters();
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
  std::array<Handler, most_handlers> handlers_{};
};

}  // namespace toroid::msg
