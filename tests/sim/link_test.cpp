// Two nodes joined by hand, so that the test can see and damage what crosses the link.
#include <verilated.h>

#include <boost/crc.hpp>
#include <boost/test/unit_test.hpp>
#include <cstring>
#include <deque>
#include <optional>

#include "model/node.hpp"

using namespace toroid;
using namespace toroid::sim;

namespace {

class Witness : public Board {
 public:
  void packet_taken(const torus::Header& /*header*/, Tick /*now*/) override { ++packets; }
  void machine_check() override { faulted = true; }

  int packets = 0;
  bool faulted = false;
};

/// Sends a 40-byte packet along a row of three nodes, and flips a bit on the first link if asked.
class Row {
 public:
  explicit Row(std::optional<unsigned> flipped_bit) {
    context_.threads(1);
    for (std::uint32_t x = 0; x < 3; ++x) {
      nodes_.emplace_back(context_, machine_, torus::Shape{{3, 1, 1}, false}, torus::NodeId{x}, 0,
                          witnesses[x]);
    }
    torus::Header header =
        torus::Header::make(torus::Route{{2, 0, 0}}, hal::kind::test, 0, 0x12345678, 0x9abcdef0);
    header.words[1] |= hal::header::bytes.pack(40);
    nodes_[0].inject(0, header);
    for (std::uint64_t tick = 0; tick < 40; ++tick) {
      step(Tick{tick}, flipped_bit);
    }
  }

  std::array<Witness, 3> witnesses;
  std::vector<Beat> first_link;

 private:
  void step(Tick now, std::optional<unsigned> flipped_bit) {
    std::uint64_t digest = 0;
    for (std::size_t x = 3; x-- > 0;) {
      const LinkOutputs out = nodes_[x].clock(now, inboxes_[x], digest);
      if (x == 2 || (out.beats_valid & 1) == 0) {
        continue;
      }
      Beat& beat = inboxes_[x + 1].beats[0];
      std::memcpy(beat.data(), out.beats, sizeof beat);
      inboxes_[x + 1].beats_valid = 1;
      if (x == 0 && flipped_bit && *flipped_bit / 128 == first_link.size()) {
        beat[*flipped_bit / 32 % 4] ^= 1U << *flipped_bit % 32;
      }
      if (x == 0) {
        first_link.push_back(beat);
      }
    }
  }

  VerilatedContext context_;
  Description machine_;
  std::deque<Node> nodes_;
  std::array<Inbox, 3> inboxes_{};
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
  const Row row{std::nullopt};
  BOOST_TEST(row.witnesses[2].packets == 1);
  BOOST_TEST(!row.witnesses[1].faulted);
  BOOST_REQUIRE(row.first_link.size() == 5U);

  boost::crc_optimal<8, 0x07> header_crc;
  feed(header_crc, row.first_link[0], 7);
  BOOST_TEST(hal::header::check.unpack(row.first_link[0][2]) == header_crc.checksum());

  boost::crc_optimal<64, 0x1b, UINT64_MAX> crc;
  for (std::size_t beat = 0; beat < 4; ++beat) {
    feed(crc, row.first_link[beat], 16);
  }
  BOOST_TEST((std::uint64_t{row.first_link[4][3]} << 32 | row.first_link[4][2]) == crc.checksum());
}

BOOST_AUTO_TEST_CASE(a_damaged_packet_is_poisoned_and_never_delivered) {
  // The software words of the header, the payload and the trailer's CRC.
  for (unsigned bit = 0; bit < 5 * 128; bit += 7) {
    if ((bit >= 64 && bit < 128) || (bit >= 4 * 128 && bit < 4 * 128 + 64)) {
      continue;
    }
    const Row row{bit};
    BOOST_TEST(row.witnesses[1].faulted, "bit " << bit);
    BOOST_TEST(!row.witnesses[2].faulted, "bit " << bit);
    BOOST_TEST(row.witnesses[2].packets == 0, "bit " << bit);
  }
}

BOOST_AUTO_TEST_SUITE_END()
