#include "traffic/packet_file.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <numeric>

#include "input/toml_file.hpp"
#include "input/usage_error.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

std::string lower(std::string_view text) { return boost::to_lower_copy(std::string{text}); }

torus::Coordinates place_in(const toml::node& value, std::string_view key,
                            const torus::Shape& shape) {
  const toml::array* list = value.as_array();
  if (list == nullptr || list->size() != torus::axes) {
    throw UsageError("{}: {} must be [x, y, z]", origin_of(value.source()), key);
  }
  torus::Coordinates at{};
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    const std::string name =
        fmt::format("on {}, the {} of {}", size_text(shape.size), "xyz"[axis], key);
    at[axis] = static_cast<std::uint32_t>(integer_in((*list)[axis], name, 0, shape.size[axis] - 1));
  }
  return at;
}

Routing routing_in(const toml::node& value) {
  const auto found = routing_names().find(lower(value.value_or("")));
  if (found == routing_names().end()) {
    throw UsageError(R"({}: routing must be "adaptive", "deterministic" or "priority")",
                     origin_of(value.source()));
  }
  return found->second;
}

std::vector<torus::Direction> hints_in(const toml::node& value) {
  const auto refuse = [&] {
    return UsageError(
        R"({}: hints must be a list such as ["+x", "-z"], with one for an axis at most)",
        origin_of(value.source()));
  };
  if (!value.is_array()) {
    throw refuse();
  }
  std::vector<torus::Direction> hints;
  for (const toml::node& hint : *value.as_array()) {
    const auto way = parse_direction(hint.value_or(""));
    if (!way || std::ranges::count(hints, torus::opposite(*way)) > 0) {
      throw refuse();
    }
    hints.push_back(*way);
  }
  return hints;
}

ChosenPacket packet_in(const toml::table& table, const torus::Shape& shape, Routing routing) {
  ChosenPacket packet;
  packet.routing = routing;
  std::optional<torus::Coordinates> from;
  std::optional<torus::Coordinates> to;
  for (const auto& [name, value] : table) {
    const std::string key = lower(name.str());
    if (key == "tick") {
      packet.tick = Tick{integer_in(value, key, 0, INT32_MAX)};
    } else if (key == "from") {
      from = place_in(value, key, shape);
    } else if (key == "to") {
      to = place_in(value, key, shape);
    } else if (key == "bytes") {
      packet.bytes =
          static_cast<std::uint32_t>(integer_in(value, key, 0, hal::size::payload_bytes));
    } else if (key == "routing") {
      packet.routing = routing_in(value);
    } else if (key == "hints") {
      packet.hints = hints_in(value);
    } else if (key == "deposit") {
      packet.deposit = truth_of(value, key);
    } else {
      throw UsageError(
          "{}: unknown key {:?}; a packet has tick, from, to, bytes, routing, hints and deposit",
          origin_of(value.source()), key);
    }
  }
  if (!from || !to) {
    throw UsageError("{}: a packet needs both from and to", origin_of(table.source()));
  }
  packet.from = *from;
  packet.to = *to;
  const int axes_crossed = std::inner_product(from->begin(), from->end(), to->begin(), 0,
                                              std::plus{}, std::not_equal_to{});
  if (packet.deposit && axes_crossed > 1) {
    throw UsageError("{}: a deposit packet must travel along one axis", origin_of(table.source()));
  }
  return packet;
}

}  // namespace

const std::map<std::string, Routing>& routing_names() {
  static const std::map<std::string, Routing> names{{"adaptive", Routing::adaptive},
                                                    {"deterministic", Routing::deterministic},
                                                    {"priority", Routing::priority}};
  return names;
}

std::vector<ChosenPacket> read_packet_file(const std::string& path, const torus::Shape& shape,
                                           Routing routing) {
  std::vector<ChosenPacket> packets;
  for (const auto& [name, value] : read_toml_file(path, "packet file")) {
    if (lower(name.str()) != "packet" || !value.is_array_of_tables()) {
      throw UsageError("{}: expected [[packet]], not {:?}", origin_of(value.source()), name.str());
    }
    for (const toml::node& entry : *value.as_array()) {
      packets.push_back(packet_in(*entry.as_table(), shape, routing));
    }
  }
  if (packets.empty()) {
    throw UsageError("the packet file {} has no [[packet]]", path);
  }
  return packets;
}

}  // namespace toroid::sim
