// For each algorithm, the quantities that its time grows with.
#include <algorithm>
#include <bit>

#include "collectives/bulk/pipeline.hpp"
#include "collectives/choice/selection.hpp"
#include "collectives/schedules/on_tree.hpp"

namespace toroid::msg {
namespace {

/// A message's last packet has a header and a trailer, and is padded.
constexpr float framing = 32;

/// A core takes about twice as long to compare two elements as to add them.
float work_in(const Reduction* reduction) {
  if (reduction == nullptr) {
    return 0;
  }
  const bool compares = reduction->op <= Operator::min || reduction->op >= Operator::max_location;
  return real(reduction->count) * (compares ? 2.0F : 1.0F);
}

/// What a member waits for in a schedule of messages.
struct Rounds {
  float messages;
  float volume;   ///< Their bytes.
  float crowded;  ///< The same, with each weighed by the load on its busiest link.
  float longest, longest_messages;
  float combines;  ///< Of whole vectors.
};

/// What most algorithms' terms are made of.
struct Measures {
  Measures(Team& of, const Workload& what);

  [[nodiscard]] CostTerms on_tree() const;
  [[nodiscard]] CostTerms in_rounds(const Rounds& all) const;
  [[nodiscard]] CostTerms pipelined_broadcast(Algorithm algorithm) const;
  [[nodiscard]] CostTerms pipelined_reduction(Algorithm algorithm) const;
  [[nodiscard]] CostTerms all_to_all(Algorithm algorithm) const;

  [[nodiscard]] bool is_offered(float length) const {
    return length > real(hops == 0 ? job.tuning.on_node_eager_limit : job.tuning.eager_limit);
  }

  Team& team;
  const Workload& workload;
  const Job& job;
  const Footprint& footprint;
  float members, rounds, bytes, work, cores, hops, dimensions, slowest, tree_depth;
  float agreement;  // in hops of the tree
};

Measures::Measures(Team& of, const Workload& what)
    : team{of},
      workload{what},
      job{of.engine().job()},
      footprint{of.footprint()},
      members{real(of.group().size)},
      rounds{real(std::bit_width(of.group().size - 1))},
      bytes{real(what.bytes)},
      work{work_in(what.reduction)},
      cores{real(footprint.most_cores)},
      hops{real(footprint.hops)},
      dimensions{real(std::max(footprint.dimensions, 1U))},
      slowest{real(std::max(std::ranges::max(footprint.slowness), 1U))},
      tree_depth{real(std::bit_width(job.shape.nodes()) - 1)},
      agreement{of.port ? tree_depth : 14 * rounds} {}

CostTerms Measures::on_tree() const {
  // Every packet climbs to the root of the machine, wherever the team is.
  std::uint32_t worst = 1;
  for (const hal::RegionLevel& level : hal::personality().regions) {
    worst =
        std::max(worst, level.parts[0] * level.parts[1] * level.parts[2] > 1 ? level.slowdown : 1);
  }
  const bool shared = team.port && team.port->shares_channel();
  float moved = workload.kind == CollectiveKind::allgather ? bytes * members : bytes;
  float trips = shared && workload.kind == CollectiveKind::broadcast && bytes > 24 ? 2 : 1;
  float encoded = 0;
  float summed = 0;
  if (workload.reduction != nullptr) {
    const TreeRecipe recipe = tree_recipe_for(*workload.reduction);
    const float elements = real(workload.reduction->count);
    const bool is_plain = (recipe.op == Operator::sum && recipe.number.bytes == 4) ||
                          (recipe.op >= Operator::bit_and && recipe.op <= Operator::bit_xor);
    if (recipe.is_real_sum()) {
      summed = elements * real(recipe.numbers);
      trips = summed > 4 ? 2 : 1;
      moved = 16 * summed;
    } else if (!is_plain) {
      encoded = elements;
      moved = std::max(moved, elements * (recipe.op >= Operator::max_location ? 16.0F : 4.0F));
    }
  }
  const float port_load = workload.kind == CollectiveKind::broadcast ? cores : 2 * cores;
  return {trips,
          trips * tree_depth,
          moved,
          shared ? moved : 0,
          moved * std::max(real(worst), port_load),
          encoded,
          summed,
          real(worst - 1)};
}

CostTerms Measures::in_rounds(const Rounds& all) const {
  const float each = all.volume / std::max(all.messages, 1.0F);
  const float offered = is_offered(all.longest) ? all.longest_messages : 0;
  const float combined = all.combines * work;
  return {1,
          all.messages,
          each > real(job.tuning.short_limit) ? all.messages : 0,
          offered,
          hops,
          hops == 0 ? 0 : all.volume,
          offered == 0 ? all.crowded : 0,
          offered == 0 ? 0 : all.crowded,
          slowest > 1 ? all.crowded : 0,
          combined,
          hops == 0 ? all.volume * (cores - 1) : 0,
          std::has_single_bit(team.group().size) ? 0 : all.crowded};
}

CostTerms Measures::pipelined_broadcast(Algorithm algorithm) const {
  if (algorithm != Algorithm::rectangle && workload.bytes <= longest_relayed) {
    const float on_node = real(std::bit_width(footprint.most_cores - 1));
    return {0, 0, 0, 0, 0, 0, 0, 0, 1, rounds, (rounds - on_node) * bytes, bytes * (slowest - 1)};
  }
  const Forest forest{team, algorithm, workload.root, true};
  const float colours = real(forest.colours());
  const float share = bytes / colours;
  const float chunk = std::min(share, real(broadcast_chunk(forest, workload.bytes)));
  const float depth = real(forest.depth());
  return {1,
          agreement,
          colours * dimensions,
          depth * chunk,
          std::max(hops == 0 ? 0 : share * slowest, 0.16F * bytes * (cores - 1)),
          bytes * (cores - 1),
          (cores - 1) * colours,
          depth};
}

CostTerms Measures::pipelined_reduction(Algorithm algorithm) const {
  const Forest forest{team, algorithm, workload.root, true};
  const float colours = real(forest.colours());
  const float share = bytes / colours;
  const float chunk = std::min(share, real(reduction_chunk(forest, workload.bytes)));
  // The busiest node's children, on average over the colours. A torus shares them out evenly.
  float children = dimensions;
  if (algorithm == Algorithm::rectangle) {
    children = 1;
    for (unsigned axis = 0; axis < torus::axes && !footprint.is_torus && dimensions > 1; ++axis) {
      children += footprint.box.length(axis) > 2 ? 1 / dimensions : 0;
    }
  }
  const float fan_in = children + cores - 1;
  const float chunk_work = chunk / bytes * work;
  // An element takes a core about as long as 6 bytes take a link.
  const float wait_for_links = std::max(share * slowest - 6 * work * fan_in, 0.0F);
  return {1,
          agreement,
          colours * (dimensions + cores),
          hops,
          hops * chunk,
          hops * chunk_work,
          chunk_work * (dimensions + cores),
          wait_for_links,
          work * children,
          work * (cores - 1),
          bytes / chunk * fan_in,
          share * slowest};
}

CostTerms Measures::all_to_all(Algorithm algorithm) const {
  float busiest = 0;
  float all_axes = 0;
  std::uint32_t longest = 1;
  float puts = 0;
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    // Only `axes` uses both of the links that join a ring of two.
    const std::uint32_t length = footprint.box.length(axis);
    const bool wraps = job.shape.wraps && length == job.shape.size[axis] &&
                       (length > 2 || algorithm == Algorithm::axes);
    const float load =
        real(length * length / 4 * footprint.slowness[axis]) / real(length) * (wraps ? 0.5F : 1.0F);
    busiest = std::max(busiest, load);
    all_axes += load;
    longest = std::max(longest, length);
    puts += length == 1 ? 0 : wraps && length % 2 == 0 ? 1 + 1 / real(length) : 1;
  }

  const float pieces = algorithm == Algorithm::axes ? dimensions : 1;
  const float sent = members * cores * (bytes + framing * pieces);
  const float on_wire = sent * busiest;
  const float elsewhere = sent * (all_axes - busiest);
  const float on_node = hops == 0 ? members * bytes : 0;
  // Packets that go far, or wait to turn into a busier axis, hold up others.
  const float far = longest > 2 ? on_wire : 0;
  const float turning = far * (dimensions - 1) - (longest > 2 ? elsewhere : 0);
  if (algorithm == Algorithm::shifted) {
    const bool offers = is_offered(bytes);
    return {1,
            members,
            bytes > real(job.tuning.short_limit) ? members : 0,
            offers ? members : 0,
            offers ? 0 : members * bytes,
            offers ? 0 : on_wire,
            offers ? on_wire : 0,
            offers ? 0 : elsewhere,
            offers ? elsewhere : 0,
            on_node,
            far,
            turning};
  }
  // The core makes puts while the links work, and the slower of the two sets the pace.
  const float steps = real(footprint.dimensions) + (cores > 1 ? 1.0F : 0.0F);
  // A put is counted as the bytes that a link carries while it is made.
  constexpr float direct_put = 120;
  constexpr float put_of_piece = 400;
  const float pieces_put = real(footprint.dimensions) * puts + (cores > 1 ? 1.0F : 0.0F);
  const float in_core =
      members * (algorithm == Algorithm::axes ? put_of_piece * pieces_put : direct_put);
  return {steps,
          agreement,
          (steps - 1) * rounds,
          std::max(in_core, on_wire),
          std::min(in_core, on_wire),
          elsewhere,
          on_node,
          cores > 1 ? members * bytes * cores : 0,
          bytes * hops,
          1,
          far,
          real(longest)};
}

}  // namespace

CostTerms cost_terms(Algorithm algorithm, Team& team, const Workload& workload) {
  const Measures is{team, workload};
  const Crowding& crowding = is.footprint.crowding;
  const float others = is.members - 1;
  if (workload.kind == CollectiveKind::alltoall) {
    return is.all_to_all(algorithm);
  }
  if (algorithm == Algorithm::tree) {
    return is.on_tree();
  }
  if (algorithm == Algorithm::ring) {
    const bool gathers = workload.kind == CollectiveKind::allgather;
    const float share = gathers ? is.bytes : is.bytes / is.members;
    const float steps = gathers ? others : 2 * others;
    return is.in_rounds({steps, steps * share, steps * (share + framing) * crowding.ring, share,
                         steps, others / is.members});
  }
  if (workload.kind == CollectiveKind::allgather) {
    return is.in_rounds({is.rounds, others * is.bytes,
                         is.bytes * crowding.gathering + framing * crowding.doubling,
                         is.bytes * is.members / 3, 2, 0});
  }
  if (algorithm == Algorithm::binomial) {
    return is.in_rounds({is.rounds, is.rounds * is.bytes, crowding.binomial * (is.bytes + framing),
                         is.bytes, is.rounds, is.rounds});
  }
  if (algorithm == Algorithm::doubling) {
    // Members past a power of two sit out, which costs a round more but spares a node's links.
    const float exchanging = real(std::bit_floor(team.group().size)) / is.members;
    const float extra = exchanging < 1 ? 1 : 0;
    const float rounds = is.rounds + extra;
    const float load =
        crowding.doubling * std::max(exchanging, 1 / is.cores) + extra * crowding.ring;
    return is.in_rounds(
        {rounds, rounds * is.bytes, load * (is.bytes + framing), is.bytes, rounds, is.rounds});
  }
  return workload.reduction == nullptr ? is.pipelined_broadcast(algorithm)
                                       : is.pipelined_reduction(algorithm);
}

}  // namespace toroid::msg
