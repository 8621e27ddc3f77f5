#include "model/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <barrier>
#include <exception>
#include <mutex>
#include <thread>

#include "machine/geometry.hpp"
#include "machine/host_memory.hpp"

namespace toroid::sim {
namespace {

Wiring wiring_if_it_fits(const Blueprint& blueprint) {
  require_host_memory(blueprint.shape.nodes() * Partition::footprint_per_node(),
                      fmt::format("a {} machine", size_text(blueprint.shape.size)));
  return {blueprint.shape, blueprint.machine.regions, blueprint.machine.axis_slowdown,
          blueprint.cores};
}

}  // namespace

Network::Network(Blueprint blueprint, unsigned threads)
    : blueprint_{std::move(blueprint)},
      wiring_{wiring_if_it_fits(blueprint_)},
      nodes_per_partition_{(shape().nodes() - 1) / threads + 1} {
  require_faults_fit(blueprint_.machine.faults, shape(), wiring_);
  wiring_.route_around(blueprint_.machine.faults);
  const std::uint32_t nodes = shape().nodes();

  for (std::uint32_t first = 0; first < nodes; first += nodes_per_partition_) {
    const std::uint32_t count = std::min(nodes_per_partition_, nodes - first);
    partitions_.push_back(std::make_unique<Partition>(blueprint_, wiring_, first, count));
  }
}

unsigned Network::partition_of(torus::NodeId id) const {
  return torus::index_of(id) / nodes_per_partition_;
}

torus::Coordinates Network::far_end_of(torus::NodeId id, unsigned link) const {
  return link < hal::size::ports
             ? shape().neighbour(shape().coordinates_of(id), torus::directions[link])
             : shape().coordinates_of(wiring_.tree_link(id, link - hal::size::ports).node);
}

Tick Network::run(Workload& workload) {
  if (partitions() > 1) {
    run_on_threads(workload);
  }
  while (!stopped_) {
    step(0, workload);
    move_on(workload);
  }
  return now_;
}

void Network::run_on_threads(Workload& workload) {
  std::mutex failure_lock;
  std::exception_ptr failure;
  const auto guarded = [&](auto work) noexcept {
    try {
      work();
    } catch (...) {
      const std::scoped_lock hold{failure_lock};
      failure = std::current_exception();
    }
  };
  std::barrier edge_done{partitions(), [&]() noexcept {
                           guarded([&] { move_on(workload); });
                           stopped_ = stopped_ || failure;
                         }};
  {
    std::vector<std::jthread> threads;
    for (unsigned index = 0; index < partitions(); ++index) {
      threads.emplace_back([&, index] {
        while (!stopped_) {
          guarded([&] { step(index, workload); });
          edge_done.arrive_and_wait();
        }
      });
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Network::step(unsigned index, Workload& workload) {
  Partition& partition = *partitions_[index];
  if (signals_in_flight_) {
    for (const auto& other : partitions_) {
      if (other.get() != &partition) {
        partition.receive(other->sent_at(Tick{count_of(now_) - 1}), now_);
      }
    }
  }
  partition.clock(now_);
  if (blueprint_.machine.assertions && partition.assertion_failed()) {
    throw std::logic_error(
        fmt::format("an assertion in the RTL failed at tick {}", count_of(now_)));
  }
  workload.act(index, now_);
}

void Network::move_on(Workload& workload) {
  const bool busy =
      std::ranges::any_of(partitions_, [&](const auto& each) { return each->busy(now_); });
  const Tick wanted = workload.next_action(now_, busy);
  stopped_ = stopped_ || (!busy && wanted == Tick::never);
  signals_in_flight_ = busy;
  if (!stopped_) {
    now_ = busy || !blueprint_.machine.skip_idle ? now_ + 1 : wanted;
  }
}

Tally Network::tally() const {
  Tally sum;
  for (const auto& partition : partitions_) {
    sum.digest += partition->tally().digest;
    sum.link_beats += partition->tally().link_beats;
    sum.tree_beats += partition->tally().tree_beats;
    sum.tree_reports += partition->tally().tree_reports;
    for (std::size_t level = 0; level < sum.crossings.size(); ++level) {
      sum.crossings[level].torus_beats += partition->tally().crossings[level].torus_beats;
      sum.crossings[level].tree_beats += partition->tally().crossings[level].tree_beats;
    }
  }
  return sum;
}

}  // namespace toroid::sim
