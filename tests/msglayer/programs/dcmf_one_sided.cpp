// DCMF's memory regions, Put and Get.
#include <algorithm>

#include "hal/bytes.hpp"
#include "support/dcmf_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

constexpr auto sequential = DCMF_SEQUENTIAL_CONSISTENCY;
constexpr auto relaxed = DCMF_RELAXED_CONSISTENCY;

/// Memory on every rank, and the handle of the next rank's.
struct Window {
  explicit Window(std::span<std::uint8_t> memory) : bytes{memory} {
    std::size_t covered = 0;
    RANK_CHECK(DCMF_Memregion_create(&own, &covered, bytes.size(), bytes.data(), 0) ==
                   DCMF_SUCCESS &&
               covered == bytes.size());
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, static_cast<int>(rank_after(-1)), 0, &next,
                 sizeof next, MPI_BYTE, static_cast<int>(rank_after(1)), 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }

  std::span<std::uint8_t> bytes;
  DCMF_Memregion_t own{}, next{};
};

struct Mover {
  Mover() {
    DCMF_Put_Configuration_t put_configuration{};
    DCMF_Get_Configuration_t get_configuration{};
    DCMF_Put_register(putting, &put_configuration);
    DCMF_Get_register(getting, &get_configuration);
  }

  void put(DCMF_Consistency consistency, Window& from, std::size_t from_offset, Window& to,
           std::size_t to_offset, std::size_t bytes) {
    DCMF_Put(putting, new_request(), counting(released), consistency, rank_after(1), bytes,
             &from.own, &to.next, from_offset, to_offset, counting(finished));
    ++started;
  }

  void get(DCMF_Consistency consistency, Window& from, std::size_t from_offset, Window& to,
           std::size_t to_offset, std::size_t bytes) {
    DCMF_Get(getting, new_request(), counting(finished), consistency, rank_after(1), bytes,
             &from.next, &to.own, from_offset, to_offset);
    ++started;
  }

  void wait() const { advance_until(finished, started); }

  DCMF_Protocol_t* putting = new_protocol();
  DCMF_Protocol_t* getting = new_protocol();
  unsigned started = 0;
  unsigned released = 0;
  unsigned finished = 0;
};

/// Rank 1 spins on its memory and never advances.
void target_computes() {
  Mover mover;
  Window source{filled(5000, own_rank())};
  Window target{make_bytes(5003)};
  Window flag{make_bytes(1)};
  if (own_rank() == 0) {
    mover.get(relaxed, source, 0, target, 1, 5000);
    mover.put(relaxed, source, 0, target, 2, 5000);
    mover.wait();
    RANK_CHECK(mover.released == 1 && holds(target.bytes.subspan(1, 5000), 1));
    mover.put(relaxed, source, 0, flag, 0, 1);
    mover.wait();
  } else if (own_rank() == 1) {
    while (__atomic_load_n(flag.bytes.data(), __ATOMIC_ACQUIRE) == 0) {
    }
    RANK_CHECK(holds(target.bytes.subspan(2, 5000), 0) && is_blank(target.bytes.first(2)) &&
               target.bytes.back() == 0);
  }
  barrier();
}

/// Random overlapping puts and gets, all posted at once, do what they would one at a time.
void sequential_order() {
  constexpr std::uint32_t size = 6000;
  constexpr std::uint32_t operations = 60;
  Mover mover;
  Window source{filled(size, own_rank())};
  Window remote{make_bytes(size)};
  Window fetched{make_bytes(size * operations)};
  const auto model = make_bytes(size);
  const auto expected = make_bytes(size * operations);
  Sequence sequence{own_rank()};
  for (std::uint32_t turn = 0; turn < operations; ++turn) {
    const std::uint32_t bytes = sequence.below(sequence.below(2) == 0 ? 40 : size);
    const std::uint32_t at = sequence.below(size - bytes);
    if (sequence.below(2) == 0) {
      const std::uint32_t from = sequence.below(size - bytes);
      mover.put(sequential, source, from, remote, at, bytes);
      hal::copy(&model[at], &source.bytes[from], bytes);
    } else {
      mover.get(sequential, remote, at, fetched, turn * size, bytes);
      hal::copy(&expected[turn * size], &model[at], bytes);
    }
  }
  mover.wait();
  RANK_CHECK(std::equal(expected.begin(), expected.end(), fetched.bytes.begin()));
  barrier();
}

/// A Send sees the Put before it, and its handler's store is seen by the Get after it.
void send_between_put_and_get() {
  Mover mover;
  Window source{filled(20000, own_rank())};
  Window remote{make_bytes(20000)};
  Window fetched{make_bytes(20000)};
  struct {
    std::span<std::uint8_t> memory;
    void arrived(const DCQuad& /*info*/, std::size_t peer,
                 std::span<const std::uint8_t> /*data*/) const {
      RANK_CHECK(holds(memory, static_cast<int>(peer)));
      fill(memory, 77);
    }
  } handler{remote.bytes};
  const Inbox inbox{handler};
  for (const std::size_t bytes : {0U, 1000U, 20000U}) {
    mover.put(sequential, source, 0, remote, 0, 20000);
    DCMF_Send(inbox.protocol, new_request(), no_callback, sequential, rank_after(1), bytes,
              chars(source.bytes), nullptr, 0);
    mover.get(sequential, remote, 0, fetched, 0, 20000);
    compute_for_ticks(static_cast<std::uint64_t>(own_rank()) * 3000);
    mover.wait();
    RANK_CHECK(holds(fetched.bytes, 77));
    barrier();
  }
}

void more_regions_than_counters() {
  Mover mover;
  Window source{filled(64, own_rank())};
  for (int index = 0; index < 70; ++index) {
    Window target{make_bytes(64)};
    std::size_t bytes = 0;
    void* base = nullptr;
    DCMF_Memregion_query(&target.own, &bytes, &base);
    RANK_CHECK(bytes == 64 && base == target.bytes.data());
    mover.put(relaxed, source, 0, target, 0, 64);
    mover.wait();
    barrier();
    RANK_CHECK(holds(target.bytes, static_cast<int>(rank_after(-1))));
    RANK_CHECK(index % 4 != 0 || DCMF_Memregion_destroy(&target.own) == DCMF_SUCCESS);
  }
}

/// If `reused`, the region's counter has a new owner by the time that the put arrives.
void put_to_a_released_region(bool masked, bool reused = true) {
  Mover mover;
  Window source{filled(500, 1)};
  Window stale{make_bytes(500)};
  RANK_CHECK(DCMF_Memregion_destroy(&stale.own) == DCMF_SUCCESS);
  RANK_CHECK(DCMF_Memregion_destroy(&stale.own) == DCMF_INVAL);
  const auto successor = reused ? Window{make_bytes(500)}.bytes : make_bytes(500);
  hal::write(hal::register_at(hal::block::node, 0, hal::node_register::fault_mask), masked ? 1 : 0);
  barrier();
  mover.put(relaxed, source, 0, stale, 0, 500);
  mover.wait();
  barrier();
  const std::uint32_t fault =
      hal::read(hal::register_at(hal::block::node, 0, hal::node_register::fault));
  RANK_CHECK(hal::fault::cause.unpack(fault) == hal::cause::stale_put);
  RANK_CHECK(is_blank(stale.bytes) && is_blank(successor));
}

void put_out_of_bounds() {
  Window window{make_bytes(100)};
  Mover{}.put(relaxed, window, 0, window, 60, 50);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"target_computes", target_computes},
                    {"sequential_order", sequential_order},
                    {"send_between_put_and_get", send_between_put_and_get},
                    {"more_regions_than_counters", more_regions_than_counters},
                    {"stale_region", [] { put_to_a_released_region(false); }},
                    {"stale_region_masked", [] { put_to_a_released_region(true); }},
                    {"closed_region_masked", [] { put_to_a_released_region(true, false); }},
                    {"put_out_of_bounds", put_out_of_bounds}});
}
