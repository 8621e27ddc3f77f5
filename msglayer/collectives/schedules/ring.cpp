#include "collectives/schedules/ring.hpp"

#include <algorithm>

namespace toroid::msg {

RingAllreduce::RingAllreduce(Executor& lender, const Reduction& reduction)
    : reduction_{reduction}, incoming_{lender, share(0, lender.group().size).bytes} {}

RingAllreduce::Share RingAllreduce::share(std::uint32_t index, std::uint32_t shares) const {
  const std::size_t extent = reduction_.bytes / reduction_.count;
  const std::size_t least = reduction_.count / shares;
  const std::size_t longer = reduction_.count % shares;
  const std::size_t count = least + (index < longer ? 1 : 0);
  return {(index * least + std::min<std::size_t>(index, longer)) * extent, count * extent, count};
}

bool RingAllreduce::next_round(Executor& round) {
  const Group& group = round.group();
  const auto* const input = static_cast<const std::byte*>(reduction_.input);
  auto* const output = static_cast<std::byte*>(reduction_.output);
  const std::uint32_t lap = group.size - 1;

  // What came in the last round goes on in this one.
  const Share out = share(group.before(group.self, step_ % group.size), group.size);
  if (step_ != 0 && step_ <= lap && out.count != 0) {
    reduction_.apply(incoming_.get(), input + out.offset, output + out.offset, out.count);
  }
  if (step_ == 2 * lap) {
    return false;
  }
  const Share in = share(group.before(group.self, (step_ + 1) % group.size), group.size);
  round.receive(group.before(group.self, 1), step_ < lap ? incoming_.get() : output + in.offset,
                in.bytes);
  round.send(group.after(group.self, 1), (step_ == 0 ? input : output) + out.offset, out.bytes);
  ++step_;
  return true;
}

}  // namespace toroid::msg
