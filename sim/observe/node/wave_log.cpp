#include "observe/node/wave_log.hpp"

#include <Vnode___024root.h>

#include <cstring>
#include <node_inputs.hpp>

#include "hal/bytes.hpp"

namespace toroid::sim {
namespace {

constexpr std::size_t most_words = std::size_t{32} << 20;

}  // namespace

void WaveRecorder::record(const Pins& pins, Tick now) {
  std::vector<std::uint32_t>& words = log_.words;
  if (words.size() >= most_words) {
    log_.full_at = std::min(log_.full_at, now);
    return;
  }
  inputs_.clear();
  for_each_input(pins, [&](const auto& pin) {
    inputs_.resize(inputs_.size() + words_of(pin));
    std::memcpy(&inputs_[inputs_.size() - words_of(pin)], &pin, sizeof pin);
  });
  words.insert(words.end(), {hal::high_word(count_of(now)), hal::low_word(count_of(now)), 0});
  const std::size_t count_at = words.size() - 1;
  for (std::uint32_t place = 0; place < inputs_.size(); ++place) {
    if (earlier_.empty() || inputs_[place] != earlier_[place]) {
      words.insert(words.end(), {place, inputs_[place]});
      ++words[count_at];
    }
  }
  earlier_.swap(inputs_);
}

Tick WavePlayer::next_edge() const {
  return rest_.empty() ? Tick::never : Tick{hal::joined(rest_[0], rest_[1])};
}

std::span<const std::uint32_t> WavePlayer::take_inputs() {
  const std::span changes = rest_.subspan(3, 2 * std::size_t{rest_[2]});
  rest_ = rest_.subspan(3 + changes.size());
  // The first edge gives every word.
  inputs_.resize(std::max(inputs_.size(), changes.size() / 2));
  for (std::size_t index = 0; index < changes.size(); index += 2) {
    inputs_[changes[index]] = changes[index + 1];
  }
  return inputs_;
}

}  // namespace toroid::sim
