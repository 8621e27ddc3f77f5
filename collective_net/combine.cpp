#include "collective_net/combine.hpp"

#include <algorithm>

namespace toroid::tree {

Progress Combine::advance(const Port& port, Codec& codec) {
  const auto batch_at = [&](std::size_t first) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(batch_, count_ - first));
  };
  Codec::Batch staging;
  const Status status = port.status();
  Progress progress = Progress::none;

  // Every line is taken as it comes, since those of another class may be next in the FIFO.
  for (std::uint32_t arrived = status.arrived(); arrived != 0 && received_ < count_;) {
    const std::uint32_t count = batch_at(received_);
    const std::uint32_t missing = lines_for(count * operand_words_) - lines_held_;
    const std::uint32_t lines = std::min(arrived, missing);
    void* const landing = codec.landing(received_);
    auto* const batch = static_cast<std::byte*>(landing != nullptr ? landing : results_.data());
    port.receive(batch + std::size_t{lines_held_} * line_bytes, lines);
    lines_held_ += lines;
    arrived -= lines;
    progress = Progress::some;
    if (lines == missing) {
      if (landing == nullptr) {
        codec.decode(received_, count, results_.data());
      }
      received_ += count;
      lines_held_ = 0;
    }
  }

  for (std::uint32_t room = status.room(); sent_ < count_; progress = Progress::some) {
    const std::uint32_t count = batch_at(sent_);
    const std::uint32_t lines = lines_for(count * operand_words_);
    if (lines > room) {
      break;
    }
    port.send(header_, codec.encode(sent_, count, staging.data()), lines);
    sent_ += count;
    room -= lines;
  }
  return sent_ == count_ && received_ == count_ ? Progress::done : progress;
}

}  // namespace toroid::tree
