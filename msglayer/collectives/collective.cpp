#include "collectives/collective.hpp"

#include "stack.hpp"

namespace toroid::msg {

Collective::Collective(Team& team, Completion done)
    : team_{team},
      done_{done},
      executor_{team.stack_.mailbox, team.group_, team.context_,
                static_cast<std::int32_t>(team.started_++ & INT32_MAX)} {}

BlockPool& Collective::pool() const { return team_.stack_.engine.pool(); }

void Collective::barrier() { start<DisseminationBarrier>(); }

void Collective::broadcast(std::uint32_t root, void* buffer, std::size_t bytes) {
  start<BinomialBroadcast>(team_.group(), root, buffer, bytes);
}

void Collective::reduce(std::uint32_t root, const Reduction& reduction) {
  start<BinomialReduce>(pool(), root, reduction);
}

void Collective::allreduce(const Reduction& reduction) {
  start<DoublingAllreduce>(pool(), team_.group(), reduction);
}

void Collective::scan(const Reduction& reduction) { start<DoublingScan>(pool(), reduction, true); }

void Collective::exscan(const Reduction& reduction) {
  start<DoublingScan>(pool(), reduction, false);
}

void Collective::reduce_scatter(const Reduction& whole, const Blocks& shares) {
  start<ReduceScatter>(pool(), team_.group(), whole, shares.counts);
}

void Collective::found(Team* /*child*/) { barrier(); }

void Collective::gather(std::uint32_t root, const void* own, std::size_t own_bytes,
                        const Blocks& all) {
  start<Star>(Star::Flow::to_root, root, all, const_cast<void*>(own), own_bytes);
}

void Collective::scatter(std::uint32_t root, const Blocks& all, void* own, std::size_t own_bytes) {
  start<Star>(Star::Flow::from_root, root, all, own, own_bytes);
}

void Collective::allgather(const Blocks& all) {
  if (all.counts == nullptr) {
    start<DoublingAllgather>(all.base, all.bytes_of(0));
  } else {
    start<RingAllgather>(all);
  }
}

void Collective::alltoall(const Blocks& outgoing, const Blocks& incoming) {
  start<ShiftedAlltoall>(outgoing, incoming);
}

void Collective::alltoall_in_place(const Blocks& blocks) {
  start<PairwiseSwap>(pool(), team_.group(), blocks);
}

hal::Waiting Collective::waiting(const char* call) const {
  hal::Waiting note = executor_.laggard().waiting(call);
  note.tag = hal::Waiting::unknown;
  return note;
}

}  // namespace toroid::msg
