// A packet that holds a slot of an escape or priority channel waits for the next one on its route.
// The network cannot deadlock if those waits form no cycle, where a ring that obeys the bubble rule
// counts as one channel. The waits are read off the wires while every node sends to every other.
#include <verilated.h>

#include <boost/test/unit_test.hpp>
#include <map>
#include <set>

#include "machine/geometry.hpp"
#include "model/node/node.hpp"

using namespace toroid;
using namespace toroid::sim;

namespace {

/// A channel of the link that leaves a node by a port.
struct Channel {
  std::uint32_t node;
  unsigned port;
  unsigned kind;

  [[nodiscard]] std::uint32_t number() const { return (node * 8 + port) * 4 + kind; }
};

using Waits = std::map<std::uint32_t, std::set<std::uint32_t>>;

bool has_cycle(Waits waits) {
  // A channel that waits for none that remain is on no cycle.
  const auto is_free = [&](const Waits::value_type& each) {
    return std::ranges::none_of(each.second, [&](auto next) { return waits.contains(next); });
  };
  while (std::erase_if(waits, is_free) != 0) {
  }
  return !waits.empty();
}

/// Sends a packet from each node to each other on both channels, and a third with random hints
/// where hints can change a route.
class Survey : Board {
 public:
  Survey(const torus::Shape& shape, const Detours& detours)
      : shape_{shape},
        packets_a_pair_{shape.wraps && detours.table_of({}).rows.empty() ? 3U : 2U},
        sites_(shape.nodes()) {
    context_.threads(1);
    context_.assertOn(true);
    for (std::uint32_t index = 0; index < shape.nodes(); ++index) {
      const torus::NodeId id{index};
      Site& site = sites_[index];
      site.node =
          std::make_unique<Node>(context_, machine_, shape, id, 0, static_cast<Board&>(*this),
                                 Cabling{.detours = detours.table_of(id)});
      for (unsigned port = 0; port < hal::size::ports; ++port) {
        site.neighbours[port] = torus::index_of(
            shape.node_at(shape.neighbour(shape.coordinates_of(id), torus::directions[port])));
      }
    }
    constexpr std::uint64_t patience = 100'000;
    for (Tick now{}; !all_arrived() && count_of(now) < patience; now = now + 1) {
      for (std::uint32_t index = 0; index < sites_.size(); ++index) {
        inject(sites_[index]);
        clock(index, now);
      }
    }
  }

  // A node signs off with the thread's context.
  ~Survey() override { Verilated::threadContextp(&context_); }

  [[nodiscard]] bool all_arrived() const { return arrived_ == sites_.size() * packets_each(); }

  [[nodiscard]] Waits waits(bool rings_count_as_one) const {
    const auto number_of = [&](Channel channel) {
      torus::Coordinates at = shape_.coordinates_of(torus::NodeId{channel.node});
      at[channel.port / 2] *= rings_count_as_one ? 0 : 1;
      channel.node = torus::index_of(shape_.node_at(at));
      return channel.number();
    };
    Waits waits;
    for (const auto& [held, wanted] : turns_) {
      if (!rings_count_as_one || number_of(held) != number_of(wanted)) {
        waits[number_of(held)].insert(number_of(wanted));
      }
    }
    return waits;
  }

 private:
  struct Site {
    std::unique_ptr<Node> node;
    std::uint32_t neighbours[hal::size::ports];  // NOLINT(modernize-avoid-c-arrays): quick at -O0
    Inbox inboxes[2];                            // NOLINT(modernize-avoid-c-arrays)
    LiveWires live[2];                           // NOLINT(modernize-avoid-c-arrays)
    std::uint32_t sent = 0;
  };

  [[nodiscard]] std::size_t packets_each() const { return packets_a_pair_ * sites_.size(); }

  void packet_taken(const torus::Header& /*header*/, Tick /*now*/) override { ++arrived_; }

  void inject(Site& site) {
    const unsigned lane = site.sent % 2 * hal::size::lanes / 2;
    if (site.sent == packets_each() || (site.node->lanes_with_room() >> lane & 1) == 0) {
      return;
    }
    const auto own = static_cast<std::uint32_t>(&site - sites_.data());
    torus::Route route{
        shape_.coordinates_of(torus::NodeId{(own + site.sent / packets_a_pair_) % shape_.nodes()})};
    for (unsigned axis = 0; axis < torus::axes && site.sent % packets_a_pair_ == 2; ++axis) {
      route = route.hinted(torus::direction_along(axis, random_.below(2) == 0));
    }
    const auto label = static_cast<std::uint32_t>(held_by_.size());
    held_by_.emplace_back();
    site.node->inject(lane, torus::Header::make(route, hal::kind::test, 0, 0, label));
    ++site.sent;
  }

  void clock(std::uint32_t index, Tick now) {
    Site& site = sites_[index];
    const std::size_t next = (count_of(now) + 1) % 2;
    const LiveWires out = site.node->clock(now, std::exchange(site.live[1 - next], {}),
                                           site.inboxes[1 - next], digest_);
    for (unsigned port = 0; (out.beats | out.credits) >> port != 0; ++port) {
      const auto pin = static_cast<std::uint8_t>(1U << port);
      if ((out.beats & pin) != 0) {
        Site& ahead = sites_[site.neighbours[port]];
        const Beat& beat = ahead.inboxes[next].beats[port] = site.node->beat_output(port);
        ahead.live[next].beats |= pin;
        if ((out.headers & pin) != 0) {
          ahead.live[next].headers |= pin;
          // The pins hold a header's last word first.
          note(beat[0], {index, port, hal::header::channel.unpack(beat[2])});
        }
      }
      if ((out.credits & pin) != 0) {
        Site& behind = sites_[site.neighbours[port ^ 1]];
        behind.live[next].credits |= pin;
        behind.inboxes[next].credits[port] = site.node->credit_output(port);
      }
    }
  }

  void note(std::uint32_t label, const Channel& wanted) {
    if (const std::optional<Channel> held = std::exchange(held_by_[label], wanted)) {
      std::uint32_t& seen = seen_[held->number()];
      const std::uint32_t turn = 1U << wanted.number() % 32;
      if ((std::exchange(seen, seen | turn) & turn) == 0) {
        turns_.emplace_back(*held, wanted);
      }
    }
  }

  torus::Shape shape_;
  std::uint32_t packets_a_pair_;
  VerilatedContext context_;
  Description machine_;
  std::vector<Site> sites_;
  Random random_{1, 0};
  std::uint64_t digest_ = 0;
  std::size_t arrived_ = 0;
  std::vector<std::optional<Channel>> held_by_;
  std::vector<std::uint32_t> seen_ = std::vector<std::uint32_t>(32 * shape_.nodes());
  std::vector<std::pair<Channel, Channel>> turns_;
};

/// Cuts up to that many links at random, but none that would leave the machine in pieces.
Detours cut_at_random(const torus::Shape& shape, std::uint32_t links, Random& random) {
  Faults faults;
  for (; links > 0; --links) {
    const torus::Coordinates at = shape.coordinates_of(torus::NodeId{random.below(shape.nodes())});
    const torus::Direction way = torus::directions[random.below(hal::size::ports)];
    if (shape.has_link(at, way)) {
      faults.outages.push_back({at, way, Tick{0}, Tick::never});
      if (!is_in_one_piece(shape, faults)) {
        faults.outages.pop_back();
      }
    }
  }
  return {shape, faults};
}

void for_each_shape(auto check) {
  const torus::Shape largest{{5, 5, 5}};
  for (std::uint32_t index = 0; index < largest.nodes(); ++index) {
    const torus::Coordinates last = largest.coordinates_of(torus::NodeId{index});
    for (const bool wraps : {true, false}) {
      const torus::Shape shape{{last[0] + 1, last[1] + 1, last[2] + 1}, wraps};
      BOOST_TEST_CONTEXT(size_text(shape.size) << (wraps ? " torus" : " mesh")) { check(shape); }
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_channels)

BOOST_AUTO_TEST_CASE(a_whole_machine_has_no_cycle_of_waits_but_its_rings) {
  for_each_shape([](const torus::Shape& shape) {
    const Survey survey{shape, {}};
    BOOST_TEST(survey.all_arrived());
    BOOST_TEST(!has_cycle(survey.waits(true)));
    // This shows that the check can find a cycle, and why the bubble rule is needed.
    BOOST_TEST((has_cycle(survey.waits(false)) == shape.wraps || std::ranges::max(shape.size) < 4));
  });
}

BOOST_AUTO_TEST_CASE(detours_have_no_cycle_of_waits_at_all) {
  Random random{1, 0};
  for_each_shape([&](const torus::Shape& shape) {
    const std::uint32_t links = random.below(2) == 0 ? 1 + random.below(8) : shape.nodes();
    const Detours detours = cut_at_random(shape, links, random);
    if (!detours.table_of({}).rows.empty()) {
      const Survey survey{shape, detours};
      BOOST_TEST(survey.all_arrived());
      BOOST_TEST(!has_cycle(survey.waits(false)));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
