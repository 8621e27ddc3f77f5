// The collective network and slow links, driven at the nodes' ports with no software.
#include <verilated.h>

#include <boost/test/unit_test.hpp>
#include <optional>

#include "model/network.hpp"
#include "team/launch.hpp"

using namespace toroid;
using namespace toroid::sim;

namespace {

class Witness : public Board {
 public:
  void signal_cores(unsigned /*events*/, unsigned /*interrupts*/, Tick now) override { last = now; }
  void packet_taken(const torus::Header& /*header*/, Tick now) override { last = now; }
  void machine_check() override { faulted = true; }

  Tick last{};
  bool faulted = false;
};

using Start = std::function<void(Node&, std::uint32_t index)>;

void set_register(Node& node, std::uint32_t number, std::uint32_t value) {
  node.request({hal::register_at(hal::block::tree, 0, number), value, true, 0});
}

void send_lines(Node& node, std::uint32_t op, unsigned lines) {
  set_register(node, hal::tree_register::header, hal::tree_header::op.pack(op));
  for (unsigned line = 0; line < lines; ++line) {
    node.request({hal::register_at(hal::block::window, 0, 0), 0, true, 0});
  }
}

const Start barrier = [](Node& node, std::uint32_t) {
  set_register(node, hal::tree_register::signal, 1);
};
const Start combine = [](Node& node, std::uint32_t) { send_lines(node, hal::tree_op::add, 1); };

Start spread(unsigned lines) {
  return [=](Node& node, std::uint32_t index) {
    send_lines(node, hal::tree_op::spread, index == 0 ? lines : 0);
  };
}

/// A row of nodes with a rank on each. They all start at tick 0.
class Trial final : public Workload {
 public:
  Trial(std::uint32_t nodes, Start start, std::uint32_t slowdown = 1) : start_{std::move(start)} {
    Description machine;
    machine.assertions = true;
    machine.regions[0] = {{2, 1, 1}, slowdown};
    const Blueprint blueprint{
        machine, {{nodes, 1, 1}, false}, 0, std::vector<std::uint8_t>(nodes, 1)};
    run_team({}, [&](Team& team) {
      Network network{blueprint, team, *this};
      partition_ = &network.partition();
      network.run();
      BOOST_TEST(!network.failed_an_assertion());
      tally_ = network.tally();
    });
    BOOST_TEST(!witness_.faulted);
  }

  [[nodiscard]] std::uint64_t ticks() const { return count_of(witness_.last); }
  [[nodiscard]] Tally tally() const { return tally_; }

 private:
  Board& board_of(torus::NodeId /*id*/) override { return witness_; }

  Outlook act(Tick now) override {
    for (std::uint32_t index = 0; now == Tick{0} && index < partition_->size(); ++index) {
      start_(partition_->node(torus::NodeId{index}), index);
      partition_->wake(torus::NodeId{index});
    }
    return {};
  }

  Witness witness_;
  Start start_;
  Partition* partition_ = nullptr;
  Tally tally_;
};

/// Whether a root counts damage in the first thing that its child sends, with one bit flipped or
/// none.
bool root_objects(const Start& start, unsigned bundle, std::optional<unsigned> bit) {
  VerilatedContext context;
  context.threads(1);
  const Description machine;
  const torus::Shape shape{{2, 1, 1}};
  const Wiring wiring{shape, machine.regions, machine.axis_slowdown, {1, 1}};
  Witness unused;
  Witness witness;
  Node child{
      context, machine, shape, torus::NodeId{0}, 0, unused, wiring.cabling_of(torus::NodeId{0})};
  Node root{
      context, machine, shape, torus::NodeId{1}, 0, witness, wiring.cabling_of(torus::NodeId{1})};
  start(child, 0);
  Inbox inbox;
  std::uint64_t digest = 0;
  while ((child.clock(Tick{0}, {}, inbox, digest).tree >> (bundle + tree_parent) & 1) == 0) {
  }
  LiveWires live{.tree = static_cast<std::uint8_t>(1U << bundle)};
  inbox.tree[bundle] = child.tree_output(bundle + tree_parent);
  if (bit) {
    inbox.tree[bundle][*bit / 128][*bit / 32 % 4] ^= 1U << *bit % 32;
  }
  for (int tick = 0; tick < 6; ++tick) {
    root.clock(Tick{1}, std::exchange(live, {}), inbox, digest);
  }
  BOOST_TEST((!bit || witness.last == Tick{0}), "damaged data reached a core");
  return root.examine(
             hal::register_at(hal::block::node, hal::size::ports, hal::node_register::damage)) == 1;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_tree)

BOOST_AUTO_TEST_CASE(a_hop_takes_one_tick_or_two_or_three) {
  // The larger tree has four levels more, each crossed on the way up and on the way down.
  const auto extra_ticks = [](const Start& start) {
    return Trial{63, start}.ticks() - Trial{3, start}.ticks();
  };
  BOOST_TEST(extra_ticks(barrier) == 4U * (1 + 1));
  BOOST_TEST(extra_ticks(spread(1)) == 4U * (2 + 2));
  BOOST_TEST(extra_ticks(combine) == 4U * (3 + 2));
}

BOOST_AUTO_TEST_CASE(the_tree_carries_a_line_a_tick_or_a_slow_links_share) {
  for (const std::uint32_t slowdown : {1U, 5U}) {
    const Trial many{14, spread(61), slowdown};
    BOOST_TEST(many.ticks() - Trial(14, spread(21), slowdown).ticks() == 40 * slowdown);
    BOOST_TEST(many.tally().crossings[0].tree_beats == 2U * 61);
  }
}

BOOST_AUTO_TEST_CASE(a_slow_link_delays_the_global_interrupts) {
  BOOST_TEST(Trial(2, barrier, 9).ticks() - Trial(2, barrier).ticks() == 2U * 8);
}

BOOST_AUTO_TEST_CASE(a_slow_torus_link_stretches_each_beat) {
  const Start full_packet = [](Node& node, std::uint32_t index) {
    torus::Header header = torus::Header::make(torus::Route{{1, 0, 0}}, hal::kind::test, 0, 0, 0);
    header.words[1] |= hal::header::bytes.pack(hal::size::payload_bytes);
    if (index == 0) {
      node.inject(0, header);
    }
  };
  const Trial slow{2, full_packet, 7};
  BOOST_TEST(slow.ticks() - Trial(2, full_packet).ticks() == 17U * 6);
  BOOST_TEST(slow.tally().crossings[0].torus_beats == 17U);
}

BOOST_AUTO_TEST_CASE(any_flipped_bit_is_caught_before_it_is_used) {
  BOOST_TEST(!root_objects(spread(1), 0, std::nullopt));
  BOOST_TEST(!root_objects(barrier, tree_links, std::nullopt));
  for (unsigned bit = 0; bit < 352; ++bit) {
    BOOST_TEST(root_objects(spread(1), 0, bit), "beat bit " << bit);
  }
  for (unsigned bit = 0; bit < 192; ++bit) {
    BOOST_TEST(root_objects(barrier, tree_links, bit), "side band bit " << bit);
  }
}

BOOST_AUTO_TEST_SUITE_END()
