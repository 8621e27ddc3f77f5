#include "machine/faults.hpp"

#include <boost/algorithm/string.hpp>

#include "hal/map/packets.hpp"
#include "input/toml_file.hpp"
#include "input/usage_error.hpp"
#include "input/words.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

constexpr std::uint64_t last_tick = std::uint64_t{1} << 60;
constexpr std::uint32_t most_jitter = 15;
constexpr std::uint32_t most_slowdown = 1000;
constexpr std::size_t most_faults = 10'000;

/// Reads one fault. Its errors give the form that was wanted.
class Spec {
 public:
  Spec(const std::string& text, std::string origin) : text_{text}, origin_{std::move(origin)} {}

  void add_to(Faults& faults) {
    const std::vector<std::string> halves = parts_of(text_, "=", 2, 2);
    const std::string kind = boost::to_lower_copy(halves[0]);
    if (kind == "corrupt" || kind == "drop") {
      form_ = kind + "=P, with P from 0 to 1";
      (kind == "drop" ? faults.drop : faults.corrupt) = number_in(halves[1], 1.0);
    } else if (kind == "jitter") {
      form_ = fmt::format("jitter=N, with N from 0 to {}", most_jitter);
      faults.jitter = number_in(halves[1], most_jitter);
    } else if (kind == "cut" || kind == "stall") {
      faults.outages.push_back(outage_in(halves[1], kind == "stall"));
    } else if (kind == "stop") {
      form_ = "stop=X,Y,Z[@TICK]";
      const auto [place, start] = timed(halves[1]);
      faults.stops.push_back({node_in(parts_of(place, ",", 3, 3)), start});
    } else if (kind == "slow") {
      faults.slowdowns.push_back(slowdown_in(halves[1]));
    } else {
      refuse();
    }
  }

 private:
  /// Splits off an optional "@TICK".
  [[nodiscard]] std::pair<std::string, Tick> timed(const std::string& text) const {
    const std::vector<std::string> parts = parts_of(text, "@", 1, 2);
    return {parts[0], Tick{parts.size() == 2 ? number_in(parts[1], last_tick) : 0}};
  }

  Slowdown slowdown_in(const std::string& text) {
    form_ =
        fmt::format("slow=X,Y,Z,CORE:FACTOR[@TICK], with CORE from 0 to 3 and FACTOR from 1 to {}",
                    most_slowdown);
    const auto [what, start] = timed(text);
    const std::vector<std::string> parts = parts_of(what, ":", 2, 2);
    const std::vector<std::string> place = parts_of(parts[0], ",", 4, 4);
    const std::uint32_t factor = number_in(parts[1], most_slowdown);
    if (factor == 0) {
      refuse();
    }
    return {node_in(place), number_in(place[3], hal::size::groups - 1), factor, start};
  }

  Outage outage_in(const std::string& text, bool ends) {
    form_ = ends ? "stall=X,Y,Z,LINK@TICK+TICKS" : "cut=X,Y,Z,LINK[@TICK]";
    form_ += ", where LINK is +x, -x, +y, -y, +z, -z or tree";
    const std::vector<std::string> parts = parts_of(text, "@", ends ? 2 : 1, 2);
    const std::vector<std::string> place = parts_of(parts[0], ",", 4, 4);
    Outage outage{node_in(place), parse_direction(place[3]), Tick{0}, Tick::never};
    if (!outage.way && !boost::iequals(place[3], "tree")) {
      refuse();
    }
    if (parts.size() == 2) {
      const std::size_t count = ends ? 2 : 1;
      const std::vector<std::string> times = parts_of(parts[1], "+", count, count);
      outage.start = Tick{number_in(times[0], last_tick)};
      outage.end = ends ? outage.start + number_in(times[1], last_tick) : Tick::never;
    }
    return outage;
  }

  [[nodiscard]] torus::Coordinates node_in(const std::vector<std::string>& parts) const {
    return {number_in(parts[0], UINT32_MAX), number_in(parts[1], UINT32_MAX),
            number_in(parts[2], UINT32_MAX)};
  }

  [[nodiscard]] std::vector<std::string> parts_of(const std::string& text, const char* separator,
                                                  std::size_t least, std::size_t most) const {
    std::vector<std::string> parts = split_at(text, separator);
    if (parts.size() < least || parts.size() > most) {
      refuse();
    }
    return parts;
  }

  template <typename Number>
  [[nodiscard]] Number number_in(const std::string& text, Number most) const {
    const std::optional<Number> number = parse_number<Number>(text);
    if (!number || text.starts_with('-') || !(*number <= most)) {
      refuse();
    }
    return *number;
  }

  [[noreturn]] void refuse() const {
    throw UsageError("{}bad fault {:?}: give {}", origin_, text_, form_);
  }

  const std::string& text_;
  std::string origin_;
  std::string form_ = "corrupt=, drop=, jitter=, cut=, stall=, stop= or slow=";
};

void add_file(const std::string& path, Faults& faults) {
  const toml::table file = read_toml_file(path, "fault file");
  const toml::array* const list = file["faults"].as_array();
  if (list == nullptr || file.size() != 1) {
    throw UsageError(R"({}: a fault file has one key, as in faults = ["corrupt=0.01"])", path);
  }
  if (list->size() > most_faults) {
    throw UsageError("{}: the faults are past the limit of {}", path, most_faults);
  }
  for (const toml::node& fault : *list) {
    Spec{fault.value_or(std::string{}), origin_of(fault.source()) + ": "}.add_to(faults);
  }
}

}  // namespace

bool Faults::torus_starts_cut() const {
  return std::ranges::any_of(outages,
                             [](const Outage& each) { return each.way && each.is_lifelong(); });
}

bool Faults::tree_starts_cut() const {
  return std::ranges::any_of(outages,
                             [](const Outage& each) { return !each.way && each.is_lifelong(); });
}

Tick Faults::stop_of(const torus::Coordinates& node) const {
  Tick first = Tick::never;
  for (const Stop& stop : stops) {
    first = stop.node == node ? std::min(first, stop.start) : first;
  }
  return first;
}

Slowdown Faults::slowdown_of(const torus::Coordinates& node, std::uint32_t core) const {
  const auto last = std::find_if(slowdowns.rbegin(), slowdowns.rend(), [&](const Slowdown& each) {
    return each.node == node && each.core == core;
  });
  return last != slowdowns.rend() ? *last : Slowdown{};
}

Faults parse_faults(const std::vector<std::string>& texts) {
  Faults faults;
  for (const std::string& text : texts) {
    if (boost::iends_with(text, ".toml")) {
      add_file(text, faults);
    } else {
      Spec{text, ""}.add_to(faults);
    }
  }
  return faults;
}

}  // namespace toroid::sim
