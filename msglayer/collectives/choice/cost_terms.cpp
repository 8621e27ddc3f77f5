// For each algorithm, the quantities that its time grows with.
#include <algorithm>
#include <bit>

#include "collectives/bulk/pipeline.hpp"
#include "collectives/choice/selection.hpp"
#include "collectives/schedules/on_tree.hpp"

namespace toroid::msg {
namespace {

float real(std::size_t number) {
  return static_cast<float>(static_cast<std::int32_t>(std::min<std::size_t>(number, INT32_MAX)));
}

/// A core takes about twice as long to compare two elements as to add them.
float work_in(const Reduction* reduction) {
  if (reduction == nullptr) {
    return 0;
  }
  const bool compares = reduction->op <= Operator::min || reduction->op >= Operator::max_location;
  return real(reduction->count) * (compares ? 2.0F : 1.0F);
}

/// What most algorithms' terms are made of.
struct Measures {
  Measures(Team& of, const Errand& what);

  [[nodiscard]] CostTerms on_tree() const;
  [[nodiscard]] CostTerms in_rounds(float messages, float volume, float copied,
                                    float combines) const;
  [[nodiscard]] CostTerms in_pipeline(Algorithm algorithm) const;
  [[nodiscard]] CostTerms all_to_all(Algorithm algorithm) const;

  /// The bytes of a message that the receiver's core copies.
  [[nodiscard]] float eager(float length) const {
    return length <= real(job.tuning.eager_limit) ? length : 0;
  }

  Team& team;
  const Errand& errand;
  const Job& job;
  const Footprint& footprint;
  float members, rounds, bytes, work, cores, hops, slowdown, tree_depth;
  float agreement;  // in hops of the tree
};

Measures::Measures(Team& of, const Errand& what)
    : team{of},
      errand{what},
      job{of.engine().job()},
      footprint{of.footprint()},
      members{real(of.group().size)},
      rounds{real(std::bit_width(of.group().size - 1))},
      bytes{real(what.bytes)},
      work{work_in(what.reduction)},
      cores{real(footprint.most_cores)},
      hops{real(footprint.hops)},
      slowdown{real(footprint.slowdown)},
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
  float moved = errand.kind == CollectiveKind::allgather ? bytes * members : bytes;
  float trips = shared && errand.kind == CollectiveKind::broadcast && bytes > 24 ? 2 : 1;
  float encoded = 0;
  float summed = 0;
  if (errand.reduction != nullptr) {
    const TreeRecipe recipe = tree_recipe_for(*errand.reduction);
    const float elements = real(errand.reduction->count);
    const bool is_plain =
        (recipe.op == tree::Reduce::sum && recipe.number.bytes == 4) ||
        (recipe.op >= tree::Reduce::bit_and && recipe.op <= tree::Reduce::bit_xor);
    if (recipe.is_real_sum()) {
      summed = elements * real(recipe.numbers);
      trips = summed > 4 ? 2 : 1;
      moved = 16 * summed;
    } else if (!is_plain) {
      encoded = elements;
      moved = std::max(moved, elements * (recipe.op >= tree::Reduce::max_location ? 16.0F : 4.0F));
    }
  }
  const float port_load = errand.kind == CollectiveKind::broadcast ? cores : 2 * cores;
  return {trips,
          trips * tree_depth,
          moved,
          shared ? moved : 0,
          moved * std::max(real(worst), port_load),
          encoded,
          summed,
          real(worst - 1)};
}

/// `volume` is the bytes that a member waits for in all. Far partners share links with others.
CostTerms Measures::in_rounds(float messages, float volume, float copied, float combines) const {
  const float each = volume / std::max(messages, 1.0F);
  return {1,
          messages,
          volume,
          copied,
          combines * work,
          each * hops * cores,
          hops == 0 ? 0 : volume * (cores - 1),
          each * (slowdown - 1) * cores};
}

CostTerms Measures::in_pipeline(Algorithm algorithm) const {
  if (errand.reduction == nullptr && algorithm != Algorithm::rectangle &&
      errand.bytes <= longest_relayed) {
    return {0, 0, 0, 2 * rounds, 2 * rounds * bytes, bytes * slowdown};
  }
  const Forest forest{team, algorithm, errand.root, true};
  const float colours = real(forest.colours());
  const float share = bytes / colours;
  const bool reduces = errand.reduction != nullptr;
  const float chunk =
      std::min(share, real((reduces ? reduction_chunk : broadcast_chunk)(forest, errand.bytes)));
  const float depth = reduces ? hops + 1 : real(forest.depth());
  // The busiest node's children. A rectangle's colours take turns to load it.
  const float turns = real(std::max(footprint.dimensions, 1U) - 1);
  const float fan_in = cores + turns * (algorithm != Algorithm::rectangle ? 1
                                        : footprint.is_torus              ? 0.15F
                                                                          : 0.4F);
  if (!reduces) {
    return {1,
            agreement,
            colours,
            depth,
            depth * chunk,
            share * slowdown,
            share / chunk * colours * cores,
            cores - 1};
  }
  return {1,
          agreement,
          colours * depth,
          depth * chunk,
          share * slowdown,
          work * fan_in,
          share / chunk * colours * fan_in,
          chunk / bytes * work * (depth + fan_in)};
}

CostTerms Measures::all_to_all(Algorithm algorithm) const {
  std::uint32_t longest = 1;
  float load = 0;
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    const std::uint32_t length = footprint.box.length(axis);
    const bool wraps = job.shape.wraps && length == job.shape.size[axis];
    longest = std::max(longest, length);
    load = std::max(
        load, length == 1 ? 0 : real(length * length / 4) / real(length) * (wraps ? 1.0F : 2.0F));
  }
  // A packet has a header and a trailer beat, and is padded.
  const float pieces = algorithm == Algorithm::axes ? real(std::max(footprint.dimensions, 1U)) : 1;
  const float on_wire = members * cores * load * slowdown * (bytes + 48 * pieces);
  if (algorithm == Algorithm::shifted) {
    return {1,
            members,
            members * eager(bytes),
            members * bytes,
            on_wire,
            on_wire * hops / real(longest),
            eager(bytes) == 0 ? members : 0};
  }
  if (algorithm == Algorithm::direct) {
    const float skew =
        real(longest * footprint.dimensions) / (hops + real(footprint.dimensions) + 1e-3F);
    return {1,           agreement,
            members,     hops == 0 ? members * bytes : 0,
            on_wire,     on_wire * (skew - 1),
            bytes * hops};
  }
  const float steps = real(footprint.dimensions) + (cores > 1 ? 1.0F : 0.0F);
  // The core makes puts while the links work, and the slower of the two sets the pace.
  const float in_core = 800 * members * pieces * pieces;
  return {steps,
          agreement,
          (steps - 1) * rounds,
          std::max(in_core, on_wire),
          cores > 1 ? members : 0,
          std::min(in_core, on_wire),
          members * bytes * cores,
          bytes * hops};
}

}  // namespace

CostTerms cost_terms(Algorithm algorithm, Team& team, const Errand& errand) {
  const Measures is{team, errand};
  const float others = is.members - 1;
  if (errand.kind == CollectiveKind::alltoall) {
    return is.all_to_all(algorithm);
  }
  if (algorithm == Algorithm::tree) {
    return is.on_tree();
  }
  if (errand.kind == CollectiveKind::allgather) {
    const float volume = others * is.bytes;
    return algorithm == Algorithm::ring
               ? is.in_rounds(others, volume, others * is.eager(is.bytes), 0)
               : is.in_rounds(
                     is.rounds, volume,
                     std::min(volume,
                              is.eager(is.bytes) == 0 ? 0.0F : 3 * real(is.job.tuning.eager_limit)),
                     0);
  }
  if (algorithm == Algorithm::ring) {
    const float share = is.bytes / is.members;
    return is.in_rounds(2 * others, 2 * others * share, 2 * others * is.eager(share),
                        others / is.members);
  }
  if (algorithm == Algorithm::binomial || algorithm == Algorithm::doubling) {
    const bool folds = algorithm == Algorithm::doubling && !std::has_single_bit(team.group().size);
    const float rounds = is.rounds + (folds ? 1.0F : 0.0F);
    return is.in_rounds(rounds, rounds * is.bytes, rounds * is.eager(is.bytes), is.rounds);
  }
  return is.in_pipeline(algorithm);
}

}  // namespace toroid::msg
