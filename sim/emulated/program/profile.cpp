#include "emulated/program/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace toroid::sim::ppc {

Profile::Profile(const Executable& executable)
    : executable_{executable}, rows_(executable.functions().size() + 1) {}

void Profile::note_block(Extent block, std::uint64_t cycles_so_far, std::uint32_t link_register,
                         std::uint32_t stack_pointer) {
  rows_[current_].cycles += cycles_so_far - std::exchange(cycles_, cycles_so_far);

  // Tail calls return together, and an exception or longjmp leaves calls by moving the stack.
  while (!calls_.empty() && (stack_pointer > calls_.back().stack_pointer ||
                             (stack_pointer == calls_.back().stack_pointer &&
                              block.start == calls_.back().return_address))) {
    end_call();
  }

  const Function* const function = executable_.function_at(block.start);
  current_ = function != nullptr
                 ? static_cast<std::size_t>(function - executable_.functions().data())
                 : rows_.size() - 1;
  Row& row = rows_[current_];
  const bool loops_to_start = !calls_.empty() && calls_.back().row == current_ &&
                              calls_.back().stack_pointer == stack_pointer;
  if (function != nullptr && block.start == function->code.start && !loops_to_start) {
    calls_.push_back({current_, link_register, stack_pointer, instructions_});
    ++row.calls;
    ++row.depth;
  }
  row.instructions += executable_.instructions_in(block);
  instructions_ += executable_.instructions_in(block);
}

void Profile::end_call() {
  Row& row = rows_[calls_.back().row];
  if (--row.depth == 0) {
    row.with_callees += instructions_ - calls_.back().instructions_before;
  }
  calls_.pop_back();
}

void Profile::Row::operator+=(const Row& other) {
  cycles += other.cycles;
  instructions += other.instructions;
  with_callees += other.with_callees;
  calls += other.calls;
  device_accesses += other.device_accesses;
}

void Profile::add(Profile rank) {
  while (!rank.calls_.empty()) {
    rank.end_call();
  }
  Parcel parcel;
  rank.pack(parcel);
  add_packed(parcel);
}

void Profile::pack(Parcel& parcel) const {
  std::for_each(rows_.rbegin(), rows_.rend(), [&](const Row& row) { push(parcel, row); });
  push(parcel, cycles_);
}

void Profile::add_packed(Parcel& parcel) {
  cycles_ += pop<std::uint64_t>(parcel);
  for (Row& row : rows_) {
    row += pop<Row>(parcel);
  }
}

std::string Profile::table() const {
  const std::span functions = executable_.functions();
  std::vector<std::size_t> order(rows_.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t index) { return rows_[index].instructions == 0; });
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t index) { return rows_[index].cycles; });

  const auto ratio = [](std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  };
  std::string text =
      fmt::format("{:>6} {:>13} {:>13} {:>10} {:>10} {:>11} {:>8}  function\n", "time%", "cycles",
                  "instructions", "calls", "own/call", "all/call", "io/call");
  for (const std::size_t index : order) {
    const Row& row = rows_[index];
    text +=
        fmt::format("{:6.2f} {:13} {:13} {:10} {:10.1f} {:11.1f} {:8.1f}  {}\n",
                    100 * ratio(row.cycles, cycles_), row.cycles, row.instructions, row.calls,
                    ratio(row.instructions, row.calls), ratio(row.with_callees, row.calls),
                    ratio(row.device_accesses, row.calls),
                    index < functions.size() ? demangled(functions[index].symbol) : "(no symbol)");
  }
  return text;
}

}  // namespace toroid::sim::ppc
