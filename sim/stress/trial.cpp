#include "stress/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hal/algorithms.hpp"
#include "input/usage_error.hpp"
#include "machine/geometry.hpp"
#include "model/cabling/detours.hpp"
#include "model/cabling/wiring.hpp"
#include "model/random.hpp"

namespace toroid::sim {
namespace {

/// A program, and how big its cases are.
struct Kind {
  const char* program;
  std::uint32_t most_nodes;
  std::uint32_t most_ranks;
  std::uint32_t work;  ///< Divided by the ranks, it is the program's second argument.
};

/// Floods are for small machines, where a packet costs least to simulate.
constexpr Kind flood{"stress_packets", 8, 32, 1'500'000};
constexpr std::array kinds{flood,
                           flood,
                           Kind{"stress_packets", 64, 64, 20'000},
                           Kind{"stress_messages", 64, 64, 100},
                           Kind{"stress_messages", 8, 16, 100},
                           Kind{"every_algorithm", 24, 24, 12}};

class Dealer {
 public:
  explicit Dealer(std::uint64_t seed) : random_{seed, 0} {
    add("--seed", seed);
    set("model.assertions", true);
  }

  Trial deal() {
    const Kind& kind = kinds[random_.below(kinds.size())];
    draw_shape(kind);
    trial_.program = kind.program;
    trial_.arguments = {fmt::to_string(random_.below(1 << 20)), fmt::to_string(kind.work / ranks_)};
    draw_memory();
    draw_firmware();
    draw_noise();
    draw_dead_links();
    draw_casualty();
    return trial_;
  }

 private:
  bool one_in(std::uint32_t count) { return random_.below(count) == 0; }

  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[random_.below(static_cast<std::uint32_t>(values.size()))];
  }

  void add(const char* option, const auto& value) {
    trial_.options.insert(trial_.options.end(), {option, fmt::to_string(value)});
  }
  void set(std::string_view key, const auto& value) {
    add("--set", fmt::format("{}={}", key, value));
  }

  torus::Coordinates any_node() {
    return shape_.coordinates_of(torus::NodeId{random_.below(shape_.nodes())});
  }

  Outage any_link() {
    for (;;) {
      const Outage link{any_node(), torus::directions[random_.below(hal::size::ports)], Tick{0},
                        Tick::never};
      if (shape_.has_link(link.node, *link.way)) {
        return link;
      }
    }
  }

  static std::string text_of(const Outage& link) {
    return fmt::format("{},{}", fmt::join(link.node, ","),
                       link.way ? direction_text(*link.way) : "tree");
  }

  void draw_shape(const Kind& kind) {
    const std::uint32_t mode = random_.below(3);
    do {
      std::ranges::generate(shape_.size, [&] {
        return one_of({1U, 1U, 2U, 2U, 3U, 3U, 4U, 5U, 7U});
      });
      ranks_ = shape_.nodes() << mode;
    } while (shape_.nodes() == 1 || shape_.nodes() > kind.most_nodes || ranks_ > kind.most_ranks);
    ranks_ -= one_in(4) ? random_.below(ranks_ - 1) : 0;
    shape_.wraps = !one_in(4);

    add("--shape", size_text(shape_.size));
    add("--mode", mode_names[mode]);
    add("-n", ranks_);
    add("--map", one_of({"XYZT", "TXYZ", "ZTYX", "random"}));
    if (!shape_.wraps) {
      trial_.options.emplace_back("--mesh");
    }
  }

  void draw_memory() {
    if (one_in(4)) {
      add("--machine", one_of({"paged", "paged", "two-site", "gemini"}));
    }
    if (one_in(4)) {
      set("memory.latency", 2 + random_.below(12));
      set("memory.stall", one_of({0.0, 0.1, 0.4}));
    }
    if (ranks_ <= 8 && trial_.program != "stress_packets" && one_in(4)) {
      set("memory.hold_stores", true);
    }
  }

  void draw_firmware() {
    const auto now_and_then = [&](std::string_view key,
                                  std::initializer_list<std::uint32_t> values) {
      if (one_in(3)) {
        set(fmt::format("firmware.{}", key), one_of(values));
      }
    };
    now_and_then("injection_slots", {2, 4, 64});
    now_and_then("reception_slots", {2, 4, 8});
    now_and_then("first_index", {65'500, 65'530, 65'535});
    if (trial_.program == "stress_packets") {
      return;
    }
    now_and_then("remote_get_slots", {2, 4});
    now_and_then("counters", {1, 2});
    now_and_then("short_limit", {0, 16, 100});
    now_and_then("eager_limit", {0, 300, 2000, 100'000});
    now_and_then("copy_below", {64, 100'000});
    now_and_then("unexpected_kib", {0, 4, 64});
    for (const hal::Menu& menu : hal::menus) {
      const hal::Algorithm algorithm =
          menu.algorithms[random_.below(static_cast<std::uint32_t>(menu.algorithms.size()))];
      if (trial_.program == "stress_messages" && one_in(2)) {
        set(fmt::format("collectives.{}", menu.name), hal::name_of(algorithm));
      }
    }
  }

  /// Faults that only delay.
  void draw_noise() {
    for (const char* kind : {"corrupt", "drop"}) {
      if (one_in(3)) {
        add("--fault", fmt::format("{}={}", kind, one_of({0.001, 0.01, 0.01, 0.1})));
      }
    }
    if (one_in(6)) {
      add("--fault", fmt::format("jitter={}", 1 + random_.below(3)));
    }
    if (one_in(6)) {
      const std::string link = text_of(any_link());
      const std::uint32_t start = random_.below(5000);
      add("--fault", fmt::format("stall={}@{}+{}", link, start, random_.below(5000)));
    }
    if (one_in(6)) {
      const torus::Coordinates node = any_node();
      add("--fault", fmt::format("slow={},0:{}", fmt::join(node, ","), 2 + random_.below(7)));
    }
  }

  void draw_dead_links() {
    Faults faults;
    for (std::uint32_t count = one_in(3) ? 1 + random_.below(8) : 0; count > 0; --count) {
      faults.outages.push_back(any_link());
      if (is_in_one_piece(shape_, faults)) {
        add("--fault", "cut=" + text_of(faults.outages.back()));
      } else {
        faults.outages.pop_back();
      }
    }
    const torus::Coordinates node = any_node();
    const Wiring wiring{shape_, {}, {1, 1, 1}, {}};
    // Regions move the tree's root, which has no link upward.
    const bool is_plain = std::ranges::count(trial_.options, "two-site") == 0;
    if (one_in(8) && is_plain && wiring.tree_link(shape_.node_at(node), tree_parent).exists) {
      add("--fault", "cut=" + text_of({node, std::nullopt, {}, {}}));
    }
  }

  void draw_casualty() {
    const std::uint32_t tick = 1 + random_.below(20'000);
    const Outage link = any_link();
    if (one_in(20)) {
      add("--fault", fmt::format("cut={}@{}", text_of(link), tick));
      trial_.casualty = {"a link has not answered", "node " + place_text(link.node),
                         "node " + place_text(shape_.neighbour(link.node, *link.way))};
    } else if (one_in(20)) {
      add("--fault", fmt::format("stop={}@{}", fmt::join(link.node, ","), tick));
      trial_.casualty = {"node " + place_text(link.node)};
    }
  }

  Random random_;
  Trial trial_;
  torus::Shape shape_;
  std::uint32_t ranks_ = 0;
};

}  // namespace

Trial draw_trial(std::uint64_t seed) { return Dealer{seed}.deal(); }

}  // namespace toroid::sim
