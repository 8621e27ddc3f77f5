#include "job/traffic_matrix.hpp"

namespace toroid::sim {
namespace {

/// The destination's coordinates lie where they do in a header's first word.
constexpr hal::Field from_core{"from_core", 0, 4, 2, "The DMA group that sent"};
constexpr hal::Field to_core{"to_core", 0, 0, 2, "The one whose FIFO or counter it names"};

std::uint32_t group_named_by(const torus::Header& header) {
  const std::uint32_t kind = header[hal::header::kind];
  const std::uint32_t in_a_group = kind == hal::kind::fifo  ? hal::size::reception_fifos
                                   : kind == hal::kind::put ? hal::size::counters
                                                            : hal::size::injection_fifos;
  return header[hal::header::target] / in_a_group % hal::size::groups;
}

}  // namespace

void TrafficRows::count(unsigned group, const torus::Header& header) {
  Traffic& traffic = by_way_[(header.words[0] & ~0xffU) | from_core.pack(group) |
                             to_core.pack(group_named_by(header))];
  traffic.bytes += header[hal::header::bytes];
  ++traffic.packets;
}

void TrafficRows::add_to(std::vector<Traffic>& matrix, const torus::RankMap& map,
                         const torus::Coordinates& node) const {
  for (auto [way, traffic] : by_way_) {
    traffic.from = map.rank_at({node, from_core.unpack(way)});
    traffic.to = map.rank_at(
        {{hal::header::x.unpack(way), hal::header::y.unpack(way), hal::header::z.unpack(way)},
         to_core.unpack(way)});
    matrix.push_back(traffic);
  }
}

}  // namespace toroid::sim
