#include "collectives/bulk/pipeline.hpp"

#include <algorithm>
#include <bit>

#include "collectives/bulk/relay.hpp"
#include "collectives/schedules/doubling.hpp"

namespace toroid::msg {
namespace {

using Window = Conveyor::Window;

/// The scratch window starts with counts of the chunks that have come: for each colour, from the
/// parent and then from each slot.
constexpr std::size_t counts_bytes = std::size_t{most_colours} * 64 * sizeof(std::uint32_t);

constexpr std::uint32_t puts_per_chunk = 3;

/// The best chunk is the geometric mean of a stage's share of the data and the cost of a chunk.
std::uint32_t chunk_for(std::size_t bytes_per_stage, std::uint32_t least_packets,
                        std::uint32_t most_packets) {
  const auto packets = std::uint32_t{1} << std::bit_width(bytes_per_stage / 600) / 2;
  return std::clamp(packets, least_packets, most_packets) * hal::size::payload_bytes;
}

}  // namespace

std::uint32_t broadcast_chunk(const Forest& forest, std::size_t bytes) {
  return chunk_for(bytes / forest.colours() / forest.depth(), 4, 64);
}

std::uint32_t reduction_chunk(const Forest& forest, std::size_t bytes) {
  return chunk_for(bytes / forest.colours() / forest.depth(), 2, 16);
}

Pipeline::Pipeline(Team& team, Algorithm algorithm, std::uint32_t root, const Reduction& data,
                   Packer* packer)
    : Conveyed{data.bytes, data.bytes},
      forest_{team, algorithm, root, true},
      data_{data},
      packer_{packer},
      root_{root},
      extent_{data.input != nullptr ? data.bytes / data.count : 1} {}

void Pipeline::open_windows(Executor& round) {
  const bool reduces = data_.input != nullptr;
  const std::size_t chunk = (reduces ? reduction_chunk : broadcast_chunk)(forest_, data_.bytes);
  chunk_bytes_ = std::max<std::size_t>(chunk / extent_, 1) * extent_;
  const std::size_t share = ((data_.bytes / extent_ - 1) / forest_.colours() + 1) * extent_;
  slot_bytes_ = std::min(share, lead * chunk_bytes_);

  std::uint64_t slots = 0;
  for (unsigned colour = 0; colour < forest_.colours(); ++colour) {
    Stream& stream = streams_[colour];
    forest_.grow(colour, stream.branch);
    stream.start = std::min(colour * share, data_.bytes);
    stream.bytes = std::min(share, data_.bytes - stream.start);
    stream.chunks = static_cast<std::uint32_t>((stream.bytes + chunk_bytes_ - 1) / chunk_bytes_);
    stream.risen = reduces || (packer_ != nullptr && stream.branch.is_root) ? 0 : stream.chunks;
    stream.fallen = stream.next_edge = 0;
    slots |= reduces ? stream.branch.children : 0;
  }
  const auto slot_count = static_cast<unsigned>(std::bit_width(slots));
  const std::size_t scratch_bytes = landing_of(0, slot_count, 0);
  scratch_ = round.borrow(scratch_bytes);
  __builtin_memset(scratch_, 0, word_of(0, slot_count) * sizeof(std::uint32_t));
  conveyor_->expose(data_.output, data_.bytes);
  if (reduces && data_.input != data_.output) {
    conveyor_->expose(data_.input, data_.bytes);
  }
  conveyor_->open(Window::data, data_.output, data_.bytes);
  conveyor_->open(Window::scratch, scratch_, scratch_bytes);
}

bool Pipeline::next_conveyed_round(Executor& round) {
  if (std::exchange(begun_, true)) {
    return false;
  }
  round.attend();
  return true;
}

void Pipeline::push_substitute(Executor& round) {
  if (data_.input != nullptr) {
    round.push_new<DoublingAllreduce>(round, data_);
  } else {
    round.push_new<RelayedBroadcast>(round.team(), Algorithm::multilevel, root_,
                                     Cargo{data_.output, data_.bytes, packer_});
  }
}

unsigned Pipeline::word_of(unsigned colour, unsigned slot) const {
  return (slot + 1) * forest_.colours() + colour;
}

std::size_t Pipeline::landing_of(unsigned colour, unsigned slot, std::uint32_t chunk) const {
  return counts_bytes + (slot * forest_.colours() + colour) * slot_bytes_ +
         chunk % lead * chunk_bytes_;
}

std::size_t Pipeline::bytes_of(const Stream& stream, std::uint32_t chunk,
                               std::uint32_t count) const {
  return std::min(count * chunk_bytes_, stream.bytes - chunk * chunk_bytes_);
}

std::uint32_t Pipeline::chunks_from_above(unsigned colour) const {
  const Stream& stream = streams_[colour];
  return stream.branch.is_root ? stream.risen
                               : reinterpret_cast<const std::uint32_t*>(scratch_)[colour];
}

/// Children are combined in the order of their slots, so the result does not depend on timing.
bool Pipeline::rise(unsigned colour) {
  Stream& stream = streams_[colour];
  const Branch& branch = stream.branch;
  const std::uint32_t chunk = stream.risen;
  const std::size_t offset = stream.start + chunk * chunk_bytes_;
  const std::size_t bytes = bytes_of(stream, chunk);
  std::byte* const result = static_cast<std::byte*>(data_.output) + offset;
  if (packer_ != nullptr) {
    packer_->pack(offset, result, bytes_of(stream, chunk, packed_together));
    stream.risen = std::min(chunk + packed_together, stream.chunks);
    return true;
  }
  if (chunk >= chunks_from_above(colour) + lead) {
    return false;
  }
  for (std::uint64_t rest = branch.children; rest != 0; rest &= rest - 1) {
    const auto slot = static_cast<unsigned>(std::countr_zero(rest));
    if (reinterpret_cast<const std::uint32_t*>(scratch_)[word_of(colour, slot)] <= chunk) {
      return false;
    }
  }
  if (!branch.is_root && !conveyor_->has_room(branch.up.link.way, puts_per_chunk)) {
    return false;
  }
  hal::read_barrier();
  const std::byte* so_far = static_cast<const std::byte*>(data_.input) + offset;
  for (std::uint64_t rest = branch.children; rest != 0; rest &= rest - 1, so_far = result) {
    const auto slot = static_cast<unsigned>(std::countr_zero(rest));
    data_.apply(scratch_ + landing_of(colour, slot, chunk), so_far, result, bytes / extent_);
  }
  ++stream.risen;
  if (!branch.is_root) {
    conveyor_->put(branch.up.link, Window::scratch, landing_of(colour, branch.slot, chunk), so_far,
                   bytes);
    conveyor_->notify(branch.up.link, word_of(colour, branch.slot), stream.risen);
  }
  return true;
}

bool Pipeline::fall(unsigned colour) {
  Stream& stream = streams_[colour];
  const std::size_t offset = stream.start + stream.fallen * chunk_bytes_;
  const std::byte* const chunk = static_cast<std::byte*>(data_.output) + offset;
  const std::size_t bytes = bytes_of(stream, stream.fallen);
  for (; stream.next_edge < stream.branch.edge_count; ++stream.next_edge) {
    const Link& link = stream.branch.down[stream.next_edge].link;
    if (!conveyor_->has_room(link.way, puts_per_chunk)) {
      return false;
    }
    conveyor_->put(link, Window::data, offset, chunk, bytes);
    conveyor_->notify(link, colour, stream.fallen + 1);
  }
  stream.next_edge = 0;
  const std::uint32_t earlier = stream.fallen++ % packed_together;
  if (packer_ != nullptr && !stream.branch.is_root &&
      (earlier + 1 == packed_together || stream.fallen == stream.chunks)) {
    const std::size_t back = earlier * chunk_bytes_;
    packer_->unpack(offset - back, chunk - back, back + bytes);
  }
  return true;
}

Progress Pipeline::advance() {
  // One poll brings all of memory up to date.
  static_cast<void>(hal::poll(*reinterpret_cast<const std::uint32_t*>(scratch_)));
  hal::read_barrier();
  bool moved = false;
  bool finished = true;
  for (unsigned colour = 0; colour < forest_.colours(); ++colour) {
    const Stream& stream = streams_[colour];
    if (stream.fallen < chunks_from_above(colour)) {
      moved |= fall(colour);
    }
    // Chunks are packed only when the last have gone, so that the links need not wait.
    if (stream.risen < stream.chunks && (packer_ == nullptr || stream.risen == stream.fallen)) {
      moved |= rise(colour);
    }
    finished &= stream.fallen == stream.chunks;
  }
  if (finished && conveyor_->is_drained()) {
    hal::read_barrier();
    return Progress::done;
  }
  return moved ? Progress::some : Progress::none;
}

}  // namespace toroid::msg
