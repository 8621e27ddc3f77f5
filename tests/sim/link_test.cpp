// Nodes joined by hand, so that the test can see and damage what crosses a link.
#include <verilated.h>

#include <boost/crc.hpp>
#include <boost/test/unit_test.hpp>
#include <deque>
#include <functional>

#include "hal/bytes.hpp"
#include "model/node/node.hpp"

using namespace toroid;
using namespace toroid::sim;

namespace {

class Witness : public Board {
 public:
  void packet_taken(const torus::Header& header, Tick now) override {
    labels.push_back(hal::joined(header.words[2], header.words[3]));
    first_arrival = std::min(first_arrival, now);
  }

  std::vector<std::uint64_t> labels;
  Tick first_arrival = Tick::never;
};

/// What happens on the first link. Each is given how many came before, and may change the bits.
struct Mischief {
  std::function<bool(std::size_t, Beat&)> passes = [](std::size_t, Beat&) { return true; };
  std::function<void(std::size_t, std::uint32_t&)> on_credit = [](std::size_t, std::uint32_t&) {};
};

constexpr unsigned packets = 4;
constexpr unsigned beats_each = 5;

/// Sends 40-byte packets from one end of a row of four nodes to the other.
class Row {
 public:
  explicit Row(Mischief mischief = {}) : mischief_{std::move(mischief)} {
    context_.threads(1);
    context_.assertOn(true);
    for (std::uint32_t x = 0; x < length; ++x) {
      nodes_.emplace_back(context_, machine_, torus::Shape{{length, 1, 1}, false}, torus::NodeId{x},
                          0, witness);
    }
    for (std::uint32_t tick = 0; tick < 120; ++tick) {
      if (tick < packets) {
        torus::Header header =
            torus::Header::make(torus::Route{{length - 1, 0, 0}}, hal::kind::test, 0, 7, tick);
        header.words[1] |= hal::header::bytes.pack(40);
        nodes_[0].inject(0, header);
      }
      step(Tick{tick});
    }
  }

  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  // A node signs off with the thread's context, which may be that of a row that has gone.
  ~Row() { Verilated::threadContextp(&context_); }

  /// Whether each packet came once, unchanged and in order, and every node is as it was at first.
  bool is_whole() {
    bool whole = witness.labels == std::vector{hal::joined(7, 0), hal::joined(7, 1),
                                               hal::joined(7, 2), hal::joined(7, 3)};
    for (std::size_t x = 0; x < length; ++x) {
      whole = whole && !nodes_[x].needs_clock() && read(x, hal::node_register::tokens) == 0x4444;
    }
    return whole;
  }

  std::uint32_t read(std::size_t x, std::uint32_t number) {
    return nodes_[x].examine(hal::register_at(hal::block::node, 0, number));
  }

  Witness witness;
  std::vector<Beat> first_link;
  std::size_t credits = 0;

 private:
  static constexpr std::uint32_t length = 4;

  void step(Tick now) {
    std::uint64_t digest = 0;
    std::array<Inbox, length> next{};
    std::array<LiveWires, length> live{};
    for (std::size_t x = 0; x < length; ++x) {
      const LiveWires out = nodes_[x].clock(now, live_[x], inboxes_[x], digest);
      if ((out.beats & 1) != 0) {
        Inbox& ahead = next.at(x + 1);
        ahead.beats[0] = nodes_[x].beat_output(0);
        live[x + 1].beats = x != 0 || mischief_.passes(first_link.size(), ahead.beats[0]) ? 1 : 0;
        live[x + 1].headers = (out.headers & live[x + 1].beats) != 0 ? 1 : 0;
        if (x == 0) {
          first_link.push_back(ahead.beats[0]);
        }
      }
      if ((out.credits & 1) != 0) {
        Inbox& behind = next.at(x - 1);
        live[x - 1].credits = 1;
        behind.credits[0] = nodes_[x].credit_output(0);
        if (x == 1) {
          mischief_.on_credit(credits++, behind.credits[0]);
        }
      }
    }
    inboxes_ = next;
    live_ = live;
  }

  Mischief mischief_;
  VerilatedContext context_;
  Description machine_;
  std::deque<Node> nodes_;
  std::array<Inbox, length> inboxes_{};
  std::array<LiveWires, length> live_{};
};

/// Feeds the top `bytes` of a beat, most significant first.
template <typename Crc>
void feed(Crc& crc, const Beat& beat, unsigned bytes) {
  for (unsigned byte = 16; byte-- > 16 - bytes;) {
    crc.process_byte(static_cast<unsigned char>(beat[byte / 4] >> 8 * (byte % 4)));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_link)

BOOST_AUTO_TEST_CASE(checks_are_the_documented_crcs) {
  const Row row;
  BOOST_REQUIRE(row.first_link.size() == packets * beats_each);

  boost::crc_optimal<8, 0x07> header_crc;
  feed(header_crc, row.first_link[0], 7);
  BOOST_TEST(hal::header::check.unpack(row.first_link[0][2]) == header_crc.checksum());

  boost::crc_optimal<64, 0x1b, UINT64_MAX> crc;
  for (std::size_t beat = 0; beat < 4; ++beat) {
    feed(crc, row.first_link[beat], 16);
  }
  BOOST_TEST((std::uint64_t{row.first_link[4][3]} << 32 | row.first_link[4][2]) == crc.checksum());
}

BOOST_AUTO_TEST_CASE(a_sound_link_retries_nothing) {
  Row row;
  BOOST_TEST(row.is_whole());
  BOOST_TEST(row.read(0, hal::node_register::packets) == packets);
  BOOST_TEST(row.read(0, hal::node_register::retries) + row.read(1, hal::node_register::damage) ==
             0U);
}

BOOST_AUTO_TEST_CASE(any_flipped_bit_of_a_packet_is_made_good) {
  for (const unsigned packet : {0U, packets - 1}) {
    for (unsigned bit = 0; bit < beats_each * 128; ++bit) {
      Row row{{.passes = [&](std::size_t index, Beat& beat) {
        beat[bit / 32 % 4] ^= index == packet * beats_each + bit / 128 ? 1U << bit % 32 : 0;
        return true;
      }}};
      BOOST_TEST(row.is_whole(), "bit " << bit);
      BOOST_TEST(row.read(0, hal::node_register::retries) == 1U, "bit " << bit);
      BOOST_TEST(row.read(1, hal::node_register::damage) == 1U, "bit " << bit);
    }
  }
}

BOOST_AUTO_TEST_CASE(any_run_of_lost_beats_is_made_good) {
  for (std::size_t first = 0; first < packets * beats_each; ++first) {
    for (const std::size_t count : {1U, 2U, 4U, 5U, 6U, 23U}) {
      Row row{{.passes = [&](std::size_t index, Beat&) {
        return index < first || index >= first + count;
      }}};
      BOOST_TEST(row.is_whole(), count << " beats from " << first);
    }
  }
}

BOOST_AUTO_TEST_CASE(any_run_of_damaged_credits_is_made_good) {
  for (std::size_t first = 0; first < Row{}.credits; ++first) {
    for (std::size_t count = 1; count <= 9; ++count) {
      Row row{{.on_credit = [&](std::size_t index, std::uint32_t& credit) {
        credit ^= index >= first && index < first + count ? 1U << (5 * index + count) % 32 : 0;
      }}};
      BOOST_TEST(row.is_whole(), count << " credits from " << first);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_retried_packet_still_cuts_through) {
  const Row damaged{{.passes = [](std::size_t index, Beat& beat) {
    beat[0] ^= index == 1 ? 1 : 0;
    return true;
  }}};
  // The first attempt, and the wait for its acknowledgement. No later hop adds anything.
  const std::uint64_t delay = damaged.witness.first_arrival - Row{}.witness.first_arrival;
  BOOST_TEST(delay == beats_each + 6);
}

BOOST_AUTO_TEST_SUITE_END()
