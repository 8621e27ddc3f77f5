// What hal/hal.hpp promises, for any back end.
#include "hal/bytes.hpp"
#include "support/on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

constexpr auto spare_counter =
    hal::register_at(hal::block::reception_counter, 255, hal::counter_register::value);

void registers() {
  for (const std::uint32_t value : {0U, 1U, 0x89abcdefU, UINT32_MAX}) {
    hal::write(spare_counter, ~value);
    hal::write(spare_counter, value);
    RANK_CHECK(hal::read(spare_counter) == value);
  }
}

void costs() {
  constexpr std::uint64_t accesses = 100;
  std::uint64_t start = hal::cycles();
  for (std::uint64_t count = 0; count < accesses; ++count) {
    hal::write(spare_counter, hal::read(spare_counter));
  }
  RANK_CHECK(hal::cycles() - start >= 2 * accesses * hal::cycles_per_tick);

  const auto bytes = make_bytes(16000);
  start = hal::cycles();
  hal::copy(&bytes[0], &bytes[8000], 8000);
  RANK_CHECK(hal::cycles() - start >= 4000);
}

void memory() {
  for (const std::size_t bytes : {1U, 33U, 100000U}) {
    const auto block = make_bytes(bytes);
    RANK_CHECK(is_blank(block));
    RANK_CHECK(static_cast<std::uint64_t>(hal::bus_address(block.data())) %
                   hal::allocation_alignment ==
               0);
    RANK_CHECK(static_cast<std::uint64_t>(hal::bus_address(block.data())) >> 48 == 0);
    fill(block, 1);
    hal::release(block.data(), bytes);
  }
}

void byte_order() {
  const hal::WireWord word = 0x01020304;
  RANK_CHECK(*reinterpret_cast<const std::uint8_t*>(&word) == 1);
  RANK_CHECK(word.get() == 0x01020304);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(
      argc, argv,
      {{"registers", registers}, {"costs", costs}, {"memory", memory}, {"byte_order", byte_order}});
}
