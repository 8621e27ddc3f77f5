// The nodes that must be clocked at one edge, each with the wires on which it will find something.
// It takes time by their number, and none by that of the rest.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "model/cabling/wires.hpp"

namespace toroid::sim {

class Roster {
 public:
  explicit Roster(std::uint32_t sites) : live_(sites), listed_(sites + 1) {}

  void add(std::uint32_t site, LiveWires wires = {}) {
    // The host could not predict a branch here.
    const std::uint32_t before = live_[site];
    listed_[count_] = site;
    count_ += before == 0 ? 1 : 0;
    live_[site] = before | std::bit_cast<std::uint32_t>(wires) | on_the_list;
  }

  /// In the order in which they were first added.
  [[nodiscard]] std::span<const std::uint32_t> sites() const { return {listed_.data(), count_}; }

  /// For each of the sites, before `clear`.
  LiveWires take(std::uint32_t site) {
    return std::bit_cast<LiveWires>(std::exchange(live_[site], 0) & ~on_the_list);
  }

  void clear() { count_ = 0; }

 private:
  static constexpr auto on_the_list = std::bit_cast<std::uint32_t>(LiveWires{.tree = 0x80});

  std::vector<std::uint32_t> live_;
  std::vector<std::uint32_t> listed_;
  std::size_t count_ = 0;
};

}  // namespace toroid::sim
