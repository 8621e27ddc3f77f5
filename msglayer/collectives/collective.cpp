#include "collectives/collective.hpp"

#include "collective_net/gather.hpp"
#include "collectives/bulk/all_to_all.hpp"
#include "collectives/bulk/pipeline.hpp"
#include "collectives/bulk/relay.hpp"
#include "collectives/schedules/doubling.hpp"
#include "collectives/schedules/founding.hpp"
#include "collectives/schedules/on_tree.hpp"
#include "collectives/schedules/ring.hpp"

namespace toroid::msg {
namespace {

/// Copies part of a result, once the schedules above it have ended.
class CopyOut final : public Schedule {
 public:
  CopyOut(void* to, const void* from, std::size_t bytes) : to_{to}, from_{from}, bytes_{bytes} {}

  bool next_round(Executor& /*round*/) override {
    hal::copy(to_, from_, bytes_);
    return false;
  }

 private:
  void* to_;
  const void* from_;
  std::size_t bytes_;
};

Reduction with_output(Reduction reduction, void* output) {
  reduction.output = output;
  return reduction;
}

Workload gathering_of(const Blocks& all) {
  return {CollectiveKind::allgather, all.bytes_of(0), 0, nullptr, all.counts == nullptr};
}

}  // namespace

// Those marked cold are compiled for size: their own cost is lost beside what they start.

[[gnu::cold, gnu::noinline]] Algorithm Collective::pick_slowly(const Workload& workload) {
  return pick(workload);
}

[[gnu::cold]] void Collective::start_barrier(bool entered) {
  Team& team = executor_.team();
  const bool by_default = algorithm_ == Algorithm::automatic;
  if (pick({CollectiveKind::barrier, 0}) != Algorithm::tree) {
    executor_.push_new<DisseminationBarrier>();
  } else if (team.port && team.port->has_interrupts()) {
    team.barriers_by_interrupt = by_default;
    executor_.push_on_tree<InterruptBarrier>(entered);
  } else {
    push_combining_barrier(executor_);
  }
  executor_.start();
}

void Collective::broadcast(std::uint32_t root, void* buffer, std::size_t bytes) {
  if (pick({CollectiveKind::broadcast, bytes, root}) != Algorithm::tree) {
    return broadcast_on_torus(root, {buffer, bytes});
  }
  executor_.push_on_tree<TreeBroadcast>(executor_, root, buffer, bytes);
  executor_.start_on_tree();
}

[[gnu::cold]] void Collective::broadcast_packed(std::uint32_t root, Packer& packer,
                                                std::size_t bytes) {
  const Algorithm chosen = pick_slowly({CollectiveKind::broadcast, bytes, root});
  // Messages are packed by the mailbox. The others pass on what lies in staging.
  const Cargo cargo{chosen == Algorithm::binomial ? nullptr : executor_.borrow(bytes), bytes,
                    &packer};
  if (chosen != Algorithm::tree) {
    return broadcast_on_torus(root, cargo);
  }
  executor_.push_on_tree<PackedTreeBroadcast>(executor_, root, cargo);
  executor_.start();
}

[[gnu::noinline]] void Collective::broadcast_on_torus(std::uint32_t root, const Cargo& cargo) {
  Team& team = executor_.team();
  if (algorithm_ == Algorithm::binomial) {
    start<BinomialBroadcast>(team.group(), root, cargo);
  } else if (algorithm_ != Algorithm::rectangle && cargo.bytes <= longest_relayed) {
    start<RelayedBroadcast>(team, algorithm_, root, cargo);
  } else {
    start<Pipeline>(team, algorithm_, root,
                    Reduction{nullptr, 0, cargo.bytes, nullptr, cargo.start}, cargo.packer);
  }
}

[[gnu::cold]] void Collective::push_allreduce(const Reduction& reduction) {
  if (algorithm_ == Algorithm::tree) {
    push_tree_reduction(executor_, reduction, reduction.output);
  } else if (algorithm_ == Algorithm::doubling) {
    executor_.push_new<DoublingAllreduce>(executor_, reduction);
  } else if (algorithm_ == Algorithm::ring) {
    executor_.push_new<RingAllreduce>(executor_, reduction);
  } else {
    executor_.push_new<Pipeline>(executor_.team(), algorithm_, 0U, reduction);
  }
}

[[gnu::cold]] void Collective::reduce(std::uint32_t root, const Reduction& reduction) {
  const bool is_root = executor_.group().self == root;
  const Algorithm chosen = pick_slowly({CollectiveKind::reduce, reduction.bytes, 0, &reduction});
  if (chosen == Algorithm::binomial) {
    executor_.push_new<BinomialReduce>(executor_, root, reduction);
  } else if (is_root) {
    push_allreduce(reduction);
  } else {
    push_allreduce(with_output(
        reduction, chosen == Algorithm::tree ? nullptr : executor_.borrow(reduction.bytes)));
  }
  executor_.start();
}

void Collective::allreduce(const Reduction& reduction) {
  if (pick({CollectiveKind::allreduce, reduction.bytes, 0, &reduction}) == Algorithm::tree) {
    push_tree_reduction(executor_, reduction, reduction.output);
    return executor_.start_on_tree();
  }
  push_allreduce(reduction);
  executor_.start();
}

[[gnu::cold]] void Collective::scan(const Reduction& reduction) {
  start<DoublingScan>(executor_, reduction, true);
}

[[gnu::cold]] void Collective::exscan(const Reduction& reduction) {
  start<DoublingScan>(executor_, reduction, false);
}

[[gnu::cold]] void Collective::reduce_scatter(const Reduction& whole, const Blocks& shares) {
  const Group& group = executor_.group();
  const std::size_t extent = whole.count == 0 ? 0 : whole.bytes / whole.count;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  for (std::uint32_t member = 0; member <= group.self; ++member) {
    offset += bytes;
    bytes = extent * (shares.counts != nullptr ? static_cast<std::size_t>(shares.counts[member])
                                               : whole.count / group.size);
  }
  std::byte* const all = executor_.borrow(whole.bytes);
  executor_.push_new<CopyOut>(whole.output, all + offset, bytes);
  allreduce(with_output(whole, all));
}

[[gnu::cold]] void Collective::found(Team* child) {
  if (child != nullptr && child->group().size > 1 && !child->port) {
    // The look at every member is paid for here, and not in some later collective's time.
    static_cast<void>(child->footprint());
    if (!hal::personality().tree_is_cut) {
      executor_.work_for(*child);
      executor_.push_new<Founding>(*child);
    }
  }
  executor_.start();
}

[[gnu::cold]] void Collective::gather_or_scatter(Star::Flow flow, std::uint32_t root,
                                                 const Blocks& all, const Cargo& own) {
  start<Star>(flow, root, all, own);
}

[[gnu::cold]] bool Collective::gathers_by_messages(Team& team, const Blocks& all) {
  return choose(team, gathering_of(all), Algorithm::automatic) != Algorithm::tree;
}

[[gnu::cold]] void Collective::allgather(const Blocks& all) {
  const Group& group = executor_.group();
  const std::size_t bytes = all.bytes_of(0);
  const Algorithm chosen = pick_slowly(gathering_of(all));
  if (chosen == Algorithm::tree) {
    executor_.push_on_tree<TreeTrip<tree::Gather>>(all.base, group.size * bytes, group.self * bytes,
                                                   bytes);
    executor_.start();
  } else if (chosen == Algorithm::doubling) {
    start<DoublingAllgather>(all);
  } else {
    start<RingAllgather>(all);
  }
}

[[gnu::cold]] void Collective::alltoall(const Blocks& outgoing, const Blocks& incoming) {
  const bool is_regular = outgoing.counts == nullptr && incoming.counts == nullptr;
  const Algorithm chosen = pick_slowly(
      {CollectiveKind::alltoall, is_regular ? outgoing.bytes_of(0) : 0, 0, nullptr, is_regular});
  if (chosen == Algorithm::axes) {
    start<AxesAlltoall>(executor_.team(), outgoing, incoming);
  } else if (chosen == Algorithm::direct) {
    start<DirectAlltoall>(executor_.team(), outgoing, incoming);
  } else {
    start<ShiftedAlltoall>(outgoing, incoming);
  }
}

[[gnu::cold]] void Collective::alltoall_in_place(const Blocks& blocks) {
  start<PairwiseSwap>(executor_, blocks);
}

}  // namespace toroid::msg
