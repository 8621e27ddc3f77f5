// The progress engine: one rank's share of the DMA engine, and the loop that keeps its work moving.
#pragma once

#include <array>
#include <bit>

#include "core/message.hpp"
#include "core/resources/get_counters.hpp"
#include "core/resources/outlet.hpp"
#include "dma/reception_fifo.hpp"
#include "memory/pin_cache.hpp"
#include "torus/wire.hpp"

namespace toroid::msg {

class Engine {
 public:
  /// The protocols' receiving ends, by wire::Type. Each returns whether its packet ended a message.
  /// A short message needs none, since it goes straight to its handler.
  using Receivers = std::array<bool (*)(Engine&, const dma::Packet&), 5>;

  explicit Engine(const Receivers& receivers);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() = default;

  /// Runs handlers and completions, and returns how many things happened. It never waits.
  unsigned advance();

  /// The same for a caller that polls, if `is_at_rest()`. It delivers at most one message from the
  /// network, so that the caller sees each change. With nothing else to do, it looks for a packet
  /// many times: a look costs a fraction of a call, so a message is noticed sooner.
  [[gnu::always_inline]] unsigned poll() {
    constexpr unsigned more_looks = 32;

    unsigned events = 0;
    state_.advancing = true;
    if (inbox_.has_packet()) {
      events = receive_message();
      events += work_ != 0 ? advance_work() : 0;
    } else if (work_ != 0) {
      events = advance_work();
    } else if (inbox_.has_packet_within<more_looks>()) {
      events = receive_message();
    }
    state_.advancing = false;
    return events;
  }

  /// While it is false, nothing can interrupt a caller, which need mask nothing.
  [[nodiscard]] bool is_interruptible() const { return state_.interruptible; }
  void set_interruptible(bool interruptible) { state_.interruptible = interruptible; }
  /// Neither interruptible nor advancing.
  [[nodiscard]] bool is_at_rest() const { return std::bit_cast<std::uint16_t>(state_) == 0; }

  /// Advances until `finished()`, asleep when there is nothing to do. `describe()` gives a
  /// hal::Waiting.
  template <typename Finished, typename Describe>
  void wait_until(Finished finished, Describe describe) {
    while (!finished()) {
      advance_or_sleep(describe());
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
  /// It needs no search, and may be another rank's: see Peers::likeliest.
  [[nodiscard]] Peer& likeliest_peer(Rank rank) const { return peers_.likeliest(rank); }
  [[nodiscard]] BlockPool& pool() { return pool_; }
  [[nodiscard]] bool has_work() const { return work_ != 0; }

  /// A copy of `peer` that is reached by a route of the caller's own.
  [[nodiscard]] Peer peer_by_way(Peer peer, torus::Route route, torus::Direction first_hop) {
    peer.route = route;
    peers_.set_way(peer, torus::index_of(first_hop));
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

  /// For work in hardware that the engine knows nothing of. `operation.step` is called once, from
  /// the next `advance`, and returns whether anything happened. It may ask to be watched again.
  void watch(Operation& operation) {
    watched_.push_back(operation);
    work_ |= watched_work;
  }

  /// Its completion will be called from `advance`.
  void finish(Operation& operation) {
    finished_.push_back(operation);
    work_ |= finished_work;
  }

  /// The same for the front of a chain, up to `last`.
  void finish(Chain<Operation>& operations, Operation& last) {
    finished_.splice_back(operations, last);
    work_ |= finished_work;
  }

  /// The same, once the DMA engine has read all that has been pushed for `peer`.
  void finish_on_retirement(const Peer& peer, Operation& operation) {
    work_ |= 1U << peer.way;
    peer.outlet->finish_on_retirement(operation);
  }

  /// The same, but after that of every operation that has used the peer's outlet before it.
  void finish_in_turn(const Peer& peer, Operation& operation) {
    if (peer.outlet->has_unread()) {
      peer.outlet->finish_on_retirement(operation);
    } else {
      finish(operation);
    }
  }

  [[nodiscard]] NewestArrival& newest_arrival() { return newest_arrival_; }
  [[nodiscard]] GetCounters& counters() { return counters_; }
  [[nodiscard]] PinCache& pins() { return pins_; }

  [[nodiscard]] const Handler& handler_for(const dma::Packet& packet) const {
    return *handlers_[packet[wire::dispatch]];
  }

 private:
  // Bits of `work_`. The lowest are the outlets, by way.
  static constexpr std::uint32_t outlet_work = (1U << layout::ways) - 1;
  static constexpr std::uint32_t counter_work = 1U << layout::ways;
  static constexpr std::uint32_t finished_work = counter_work << 1;
  static constexpr std::uint32_t watched_work = finished_work << 1;

  /// A steady stream of packets must not keep a non-blocking call from returning.
  static constexpr unsigned most_packets = 32;

  /// Handles the oldest packet, and returns whether it ended a message.
  [[gnu::always_inline]] bool receive_packet() {
    const dma::Packet& packet = inbox_.front();
    if (static_cast<wire::Type>(packet[wire::type]) == wire::Type::short_message) [[likely]] {
      const Handler& handler = handler_for(packet);
      handler.on_packet(handler, packet);
      inbox_.pop();
      return true;
    }
    const bool ended = receivers_[packet[wire::type]](*this, packet);
    inbox_.pop();
    return ended;
  }

  /// There must be a packet. It returns how many it handled.
  [[gnu::always_inline]] unsigned receive_message() {
    return receive_packet() ? 1 : 1 + receive_rest_of_message();
  }

  unsigned receive_rest_of_message();
  unsigned make_progress();
  void advance_or_sleep(const hal::Waiting& note);

  unsigned advance_work();
  unsigned advance_all_work();
  unsigned advance_watched();
  unsigned advance_outlets();
  unsigned advance_counters(std::uint32_t landed);
  unsigned call_completions();

  dma::ReceptionFifo inbox_;
  std::uint32_t work_ = 0;
  struct alignas(std::uint16_t) {
    bool advancing;
    bool interruptible;
  } state_{};
  NewestArrival newest_arrival_;
  Receivers receivers_;
  Job job_;

  BlockPool pool_;
  std::array<Outlet, layout::ways> outlets_;
  Peers peers_;
  GetCounters counters_;
  Chain<Operation> finished_;
  Chain<Operation> watched_;
  PinCache pins_;
  std::array<const Handler*, most_handlers> handlers_;
};

}  // namespace toroid::msg
