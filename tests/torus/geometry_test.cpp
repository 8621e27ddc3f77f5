#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <set>

#include "torus/header.hpp"
#include "torus/rank_map.hpp"

using namespace toroid::torus;

BOOST_AUTO_TEST_SUITE(torus_geometry)

BOOST_AUTO_TEST_CASE(every_axis_order_gives_each_rank_a_place_of_its_own) {
  const Shape shape{{5, 3, 2}};
  AxisOrder order{0, 1, 2, 3};
  do {
    const RankMap map{shape, 4, order};
    std::set<std::pair<NodeId, std::uint32_t>> places;
    for (std::uint32_t rank = 0; rank < 120; ++rank) {
      const Place place = map.place_of(Rank{rank});
      BOOST_REQUIRE(shape.contains(place.node) && place.core < 4);
      BOOST_REQUIRE(map.rank_at(place) == Rank{rank});
      places.emplace(shape.node_at(place.node), place.core);
    }
    BOOST_TEST(places.size() == 120U);
  } while (std::ranges::next_permutation(order).found);
}

BOOST_AUTO_TEST_CASE(the_first_letter_of_an_order_is_fastest) {
  const Shape shape{{4, 4, 4}};
  BOOST_CHECK((RankMap{shape, 2, {0, 1, 2, 3}}.place_of(Rank{65}) == Place{{1, 0, 0}, 1}));
  BOOST_CHECK((RankMap{shape, 2, {3, 2, 1, 0}}.place_of(Rank{3}) == Place{{0, 0, 1}, 1}));
}

BOOST_AUTO_TEST_CASE(first_hops_follow_links_along_a_shortest_path) {
  for (const bool wraps : {true, false}) {
    const Shape shape{{6, 5, 2}, wraps};
    for (std::uint32_t pair = 0; pair < shape.nodes() * shape.nodes(); ++pair) {
      Coordinates at = shape.coordinates_of(NodeId{pair / shape.nodes()});
      const Coordinates to = shape.coordinates_of(NodeId{pair % shape.nodes()});
      std::uint32_t hops = 0;
      for (unsigned axis = 0; axis < axes; ++axis) {
        const std::uint32_t gap = std::max(at[axis], to[axis]) - std::min(at[axis], to[axis]);
        hops += wraps ? std::min(gap, shape.size[axis] - gap) : gap;
      }
      for (; hops > 0; --hops) {
        BOOST_REQUIRE(shape.has_link(at, shape.first_hop(at, to)));
        at = shape.neighbour(at, shape.first_hop(at, to));
      }
      BOOST_REQUIRE(at == to);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_header_has_the_documented_bits) {
  const Route route = Route{{1, 2, 3}}.hinted(Direction::minus_y).depositing();
  const Header header = Header::make(route, toroid::hal::kind::put, 0x45, 6, 7);
  BOOST_TEST(header.words[0] == 0x01020322U);
  BOOST_TEST(header.words[1] == 0x80450000U);
}

BOOST_AUTO_TEST_SUITE_END()
