// Records a node's inputs, and plays them back. The model that can write waveforms is slow, so it
// takes no part in a run: afterwards it is given what the chosen nodes were given.
//
// For each edge a log has the two words of its tick and a count. Then come that many pairs of a
// place among the inputs' words and the value to which it has changed.
#pragma once

#include <span>

#include "model/node/probe.hpp"
#include "observe/findings/findings.hpp"

namespace toroid::sim {

class WaveRecorder {
 public:
  explicit WaveRecorder(torus::NodeId node) { log_.node = node; }

  void record(const Pins& pins, Tick now);
  WaveLog take_log() { return std::move(log_); }

 private:
  WaveLog log_;
  std::vector<std::uint32_t> inputs_, earlier_;
};

class WavePlayer {
 public:
  explicit WavePlayer(const WaveLog& log) : rest_{log.words} {}

  /// Never, after the last.
  [[nodiscard]] Tick next_edge() const;

  /// The inputs at that edge, in the order of `for_each_input`. Each begins a word.
  std::span<const std::uint32_t> take_inputs();

 private:
  std::span<const std::uint32_t> rest_;
  std::vector<std::uint32_t> inputs_;
};

template <typename Pin>
constexpr std::size_t words_of(const Pin& pin) {
  return (sizeof pin + sizeof(std::uint32_t) - 1) / sizeof(std::uint32_t);
}

}  // namespace toroid::sim
