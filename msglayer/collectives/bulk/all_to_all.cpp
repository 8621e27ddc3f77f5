#include "collectives/bulk/all_to_all.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "collectives/schedules/doubling.hpp"

namespace toroid::msg {
namespace {

using Window = Conveyor::Window;

/// Successive multiples of it visit every member, and seldom two that are near each other.
std::uint32_t scattering_stride(std::uint32_t members) {
  std::uint32_t stride = members * 5 / 13;
  while (std::gcd(stride, members) != 1) {
    ++stride;
  }
  return stride;
}

}  // namespace

ConveyedAlltoall::ConveyedAlltoall(Team& team, const Blocks& outgoing, const Blocks& incoming)
    : Conveyed{outgoing.bytes_of(0), incoming.bytes_of(0),
               outgoing.listed != nullptr || incoming.listed != nullptr},
      job_{team.engine().job()},
      group_{team.group()},
      outgoing_{outgoing},
      incoming_{incoming},
      block_bytes_{outgoing.bytes_of(0)} {}

void ConveyedAlltoall::push_substitute(Executor& round) {
  round.push_new<ShiftedAlltoall>(outgoing_, incoming_);
}

void ConveyedAlltoall::expose_buffers() {
  conveyor_->expose(outgoing_.base, group_.size * block_bytes_);
  conveyor_->expose(incoming_.base, group_.size * block_bytes_);
}

void ConveyedAlltoall::expect_blocks_in(std::byte* buffer) const {
  conveyor_->open(Window::data, buffer, group_.size * block_bytes_,
                  static_cast<std::uint32_t>((group_.size - 1) * block_bytes_));
}

Progress ConveyedAlltoall::progress(bool moved, bool all_sent) const {
  if (all_sent && conveyor_->has_all_expected(Window::data) && conveyor_->is_drained()) {
    return Progress::done;
  }
  return moved ? Progress::some : Progress::none;
}

DirectAlltoall::DirectAlltoall(Team& team, const Blocks& outgoing, const Blocks& incoming)
    : ConveyedAlltoall{team, outgoing, incoming},
      stride_{scattering_stride(group_.size)},
      distance_{stride_} {}

void DirectAlltoall::open_windows(Executor& /*round*/) {
  expose_buffers();
  expect_blocks_in(incoming_.base);
}

bool DirectAlltoall::next_conveyed_round(Executor& round) {
  if (std::exchange(begun_, true)) {
    return false;
  }
  round.attend();
  return true;
}

Progress DirectAlltoall::advance() {
  bool moved = false;
  // An adaptive packet may leave by any link, so any FIFO will do.
  for (std::uint8_t way = 0; way < layout::ways && distance_ != 0; ++way) {
    if (conveyor_->has_room(way, 1)) {
      const std::uint32_t member = group_.after(group_.self, distance_);
      const torus::Place place = job_.map.place_of(group_.rank_of(member));
      conveyor_->put(
          {torus::Route{place.node}.adaptive(), way, static_cast<std::uint8_t>(place.core)},
          Window::data, group_.self * block_bytes_, outgoing_.at(member), block_bytes_);
      conveyor_->ring_doorbell(way);
      distance_ = group_.after(distance_, stride_);
      moved = true;
    }
  }
  return progress(moved, distance_ == 0);
}

AxesAlltoall::AxesAlltoall(Team& team, const Blocks& outgoing, const Blocks& incoming)
    : ConveyedAlltoall{team, outgoing, incoming},
      footprint_{team.footprint()},
      steps_{footprint_.dimensions + (footprint_.most_cores > 1 ? 1 : 0)} {}

void AxesAlltoall::open_windows(Executor& round) {
  expose_buffers();
  if (steps_ > 1) {
    store_ = round.borrow(group_.size * block_bytes_);
  }
  expect_blocks_in(buffer_after(0));
}

std::byte* AxesAlltoall::buffer_after(unsigned step) const {
  return (steps_ - step) % 2 == 1 ? incoming_.base : store_;
}

bool AxesAlltoall::next_conveyed_round(Executor& round) {
  if (!std::exchange(moving_, !moving_)) {
    cursors_ = {};
    round.attend();
    return true;
  }
  if (++step_ == steps_) {
    return false;
  }
  expect_blocks_in(buffer_after(step_));
  round.push_new<DisseminationBarrier>();
  return true;
}

std::size_t AxesAlltoall::offset_of(const torus::Place& place) const {
  return group_.member_of(job_.map.rank_at(place)) * block_bytes_;
}

Box AxesAlltoall::cross_section(unsigned axis) const {
  Box box = footprint_.box;
  box.low[axis] = box.high[axis] = job_.place.node[axis];
  return box;
}

/// The members in a box are numbered with the core fastest.
torus::Place AxesAlltoall::place_in(const Box& box, std::uint32_t number) const {
  unsigned cores = footprint_.common_cores;
  for (unsigned skipped = number % footprint_.most_cores; skipped != 0; --skipped) {
    cores &= cores - 1;
  }
  return {box.node(number / footprint_.most_cores),
          static_cast<std::uint32_t>(std::countr_zero(cores))};
}

/// The most hops that a piece goes this way. On a ring of even length, both ways reach the far
/// node.
std::uint32_t AxesAlltoall::reach_by(unsigned way) const {
  const torus::Direction direction = torus::directions[way];
  const unsigned axis = torus::axis_of(direction);
  const Box& box = footprint_.box;
  if (job_.shape.wraps && box.length(axis) == job_.shape.size[axis]) {
    return box.length(axis) / 2;
  }
  const std::uint32_t here = job_.place.node[axis];
  return torus::is_plus(direction) ? box.high[axis] - here : here - box.low[axis];
}

std::uint32_t AxesAlltoall::puts_by(unsigned way) const {
  if (step_ == footprint_.dimensions) {
    return way == layout::on_node ? group_.size : 0;
  }
  const auto across = [&](unsigned axis) { return group_.size / footprint_.box.length(axis); };
  if (way != layout::on_node) {
    return reach_by(way) * across(torus::axis_of(torus::directions[way]));
  }
  std::uint32_t staying = 0;
  for (const unsigned axis : std::span{footprint_.long_axes}.first(footprint_.dimensions)) {
    staying += across(axis);
  }
  return staying;
}

/// `axis` is that of this step for one of the pieces; past the last, the whole block moves.
void AxesAlltoall::put_piece(const Link& link, const torus::Place& from, const torus::Place& to,
                             unsigned axis, Part part) {
  std::size_t start = 0;
  std::size_t end = block_bytes_;
  if (const unsigned pieces = footprint_.dimensions; axis < torus::axes) {
    const auto order = static_cast<unsigned>(std::ranges::find(footprint_.long_axes, axis) -
                                             footprint_.long_axes.begin());
    const unsigned piece = (order + step_) % pieces;
    start = block_bytes_ * piece / pieces;
    end = block_bytes_ * (piece + 1) / pieces;
  }
  if (part != Part::whole) {
    (part == Part::first_half ? end : start) = (start + end) / 2;
  }
  const std::size_t source = offset_of(from);
  if (source != group_.self * block_bytes_ && start != end) {
    const std::byte* const buffer = step_ == 0 ? outgoing_.base : buffer_after(step_ - 1);
    conveyor_->put(link, Window::data, offset_of(to) + start, buffer + source + start, end - start);
  }
}

void AxesAlltoall::put_along_axis(unsigned way, std::uint32_t number) {
  const torus::Direction direction = torus::directions[way];
  const unsigned axis = torus::axis_of(direction);
  const std::uint32_t reach = reach_by(way);
  const std::uint32_t hops = reach - number % reach;
  const std::uint32_t row = number / reach;
  const std::uint32_t ring = job_.shape.size[axis];
  const std::uint32_t here = job_.place.node[axis];
  // Half a piece goes each way to the far node. All the nodes of a ring then do alike, and none
  // waits for another.
  const bool is_halfway =
      job_.shape.wraps && footprint_.box.length(axis) == ring && 2 * hops == ring;
  const Part part = !is_halfway                 ? Part::whole
                    : torus::is_plus(direction) ? Part::first_half
                                                : Part::second_half;
  Coordinates peer = job_.place.node;
  peer[axis] = (here + (torus::is_plus(direction) ? hops : ring - hops)) % ring;
  const torus::Place to = place_in(cross_section(axis), row);
  torus::Place from = to;
  from.node[axis] = peer[axis];
  put_piece({torus::Route{peer}.hinted(direction).adaptive(), static_cast<std::uint8_t>(way),
             static_cast<std::uint8_t>(job_.place.core)},
            from, to, axis, part);
}

void AxesAlltoall::put_on_node(std::uint32_t number) {
  const auto link_to = [&](std::uint32_t core) {
    return Link{torus::Route{job_.place.node}, layout::on_node, static_cast<std::uint8_t>(core)};
  };
  if (step_ == footprint_.dimensions) {
    const torus::Place from = place_in(footprint_.box, number);
    return put_piece(link_to(from.core), from, {from.node, job_.place.core}, torus::axes);
  }
  for (const unsigned axis : footprint_.long_axes) {
    const std::uint32_t across = group_.size / footprint_.box.length(axis);
    if (number < across) {
      const torus::Place place = place_in(cross_section(axis), number);
      return put_piece(link_to(job_.place.core), place, place, axis);
    }
    number -= across;
  }
}

Progress AxesAlltoall::advance() {
  // Topping a FIFO up in batches spares register reads, and leaves it plenty meanwhile.
  constexpr std::uint32_t batch = 4;
  bool moved = false;
  bool all_sent = true;
  for (unsigned way = 0; way < layout::ways; ++way) {
    const std::uint32_t puts = puts_by(way);
    std::uint32_t& cursor = cursors_[way];
    if (cursor < puts && conveyor_->has_room(way, batch)) {
      for (const std::uint32_t end = std::min(cursor + batch, puts); cursor < end; ++cursor) {
        way == layout::on_node ? put_on_node(cursor) : put_along_axis(way, cursor);
      }
      conveyor_->ring_doorbell(way);
      moved = true;
    }
    all_sent &= cursor == puts;
  }
  return progress(moved, all_sent);
}

}  // namespace toroid::msg
