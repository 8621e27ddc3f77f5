#include "machine/map_file.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "input/text_file.hpp"
#include "input/usage_error.hpp"
#include "input/words.hpp"
#include "machine/geometry.hpp"
#include "model/random.hpp"

namespace toroid::sim {
namespace {

std::vector<std::string> words_of(std::string line) {
  line.erase(std::min(line.find('#'), line.size()));
  std::vector<std::string> words = split_at(line, " \t,;");
  std::erase(words, "");
  return words;
}

torus::Place place_in(const std::vector<std::string>& words, const std::string& origin,
                      const torus::Shape& shape, std::uint32_t ranks_per_node) {
  if (words.size() != torus::axes && words.size() != torus::axes + 1) {
    throw UsageError("{}: expected X Y Z or X Y Z T, and found {} words", origin, words.size());
  }
  const std::array limits{shape.size[0], shape.size[1], shape.size[2], ranks_per_node};
  std::array<std::uint32_t, limits.size()> numbers{};
  for (std::size_t axis = 0; axis < words.size(); ++axis) {
    numbers[axis] = parse_number<std::uint32_t>(words[axis]).value_or(UINT32_MAX);
    if (numbers[axis] >= limits[axis]) {
      throw UsageError("{}: {} is {:?}, and on {} with {} to a node it must be from 0 to {}",
                       origin, "XYZT"[axis], words[axis].substr(0, 20), size_text(shape.size),
                       ranks_per_node, limits[axis] - 1);
    }
  }
  return {{numbers[0], numbers[1], numbers[2]}, numbers[3]};
}

}  // namespace

std::vector<torus::Place> read_map_file(const std::string& path, const torus::Shape& shape,
                                        std::uint32_t ranks_per_node, std::uint32_t ranks) {
  const std::vector<std::string> lines = read_lines(path, "map file");
  std::vector<torus::Place> places;
  std::unordered_map<std::uint32_t, std::size_t> line_of_place;
  std::size_t last_line = 0;
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    const std::vector<std::string> words = words_of(lines[number - 1]);
    if (words.empty()) {
      continue;
    }
    const std::string origin = fmt::format("{}:{}", path, last_line = number);
    places.push_back(place_in(words, origin, shape, ranks_per_node));
    if (const auto [first, is_new] =
            line_of_place.emplace(torus::RankMap::number_of(shape, places.back()), number);
        !is_new) {
      throw UsageError("{}: core {} of node {} was given already, on line {}", origin,
                       places.back().core, place_text(places.back().node), first->second);
    }
  }
  if (places.size() < ranks) {
    throw UsageError(
        "{}:{}: the map ends after {} places, and the job has {} ranks; -n gives it fewer", path,
        last_line, places.size(), ranks);
  }
  places.resize(ranks);
  return places;
}

std::string map_file_text(std::span<const torus::Place> places) {
  std::string text = "# X Y Z T, for each rank in turn\n";
  for (const torus::Place& place : places) {
    text += fmt::format("{} {} {} {}\n", place.node[0], place.node[1], place.node[2], place.core);
  }
  return text;
}

std::vector<torus::Place> random_places(const torus::Shape& shape, std::uint32_t ranks_per_node,
                                        std::uint32_t ranks, std::uint64_t seed) {
  std::vector<std::uint32_t> numbers(std::size_t{shape.nodes()} * ranks_per_node);
  std::iota(numbers.begin(), numbers.end(), 0);
  Random random{seed, numbers.size()};
  std::vector<torus::Place> places;
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    std::swap(numbers[rank],
              numbers[rank + random.below(static_cast<std::uint32_t>(numbers.size()) - rank)]);
    places.push_back(torus::RankMap::place_numbered(shape, numbers[rank]));
  }
  return places;
}

std::vector<std::uint32_t> place_table(const torus::Shape& shape,
                                       std::span<const torus::Place> places) {
  std::vector<std::uint32_t> table(2 * places.size());
  const auto by_place =
      std::ranges::transform(places, table.begin(), [&](const torus::Place& place) {
        return torus::RankMap::number_of(shape, place);
      }).out;
  std::iota(by_place, table.end(), 0);
  std::ranges::sort(by_place, table.end(), {}, [&](std::uint32_t rank) { return table[rank]; });
  return table;
}

}  // namespace toroid::sim
