// On a machine whose memory is paged, keeps the buffers that a program uses often registered
// (Rashti and Afsahi, 2009). A buffer that is used again is registered for good once doing without
// has cost as much as registering would, so a wrong guess at most doubles the cost.
//
// It searches short lists. A hash of addresses would make simulated time depend on the host's.
#pragma once

#include <array>
#include <cstddef>

#include "core/operation.hpp"
#include "hal/personality.hpp"

namespace toroid::msg {

struct CachedBuffer {
  CachedBuffer* next;
  const std::byte* memory;
  std::uint32_t bytes;
  std::uint32_t borrowers;
};

/// Keeps a buffer registered for the length of one operation.
struct Loan {
  Completion then;
  CachedBuffer* cached;  ///< Null if the loan has a pin of its own.
  const void* memory;
  std::uint32_t bytes;

  void end();
};

class PinCache {
 public:
  PinCache(const hal::Paging& paging, bool enabled);

  /// Makes the buffer reachable by DMA until `done`, which this wraps, is called.
  void lend(Loan& loan, Completion& done, const void* memory, std::uint32_t bytes) {
    if (paging_.paged && bytes != 0) [[unlikely]] {
      lend_paged(loan, done, memory, bytes);
    }
  }

  /// The same, but only if the buffer is registered already.
  [[nodiscard]] bool try_to_lend(Loan& loan, Completion& done, const void* memory,
                                 std::uint32_t bytes);

  [[nodiscard]] bool empty() const { return pinned_.empty(); }

  /// The buffer was copied for want of a registration.
  void note_copy(const void* memory, std::uint32_t bytes);

  /// The program has given this memory back, and the kernel has dropped its pins.
  void forget(const void* memory, std::size_t bytes);

 private:
  static constexpr unsigned list_length = 16;

  /// A buffer that is not registered yet.
  struct Candidate {
    const void* memory;
    std::uint64_t cycles_lost;
    bool used_again;  ///< Since it was last passed over for replacement.
  };

  void lend_paged(Loan& loan, Completion& done, const void* memory, std::uint32_t bytes);
  /// Returns whether it has registered the buffer.
  bool note_loss(const void* memory, std::uint32_t bytes, std::uint64_t cycles);
  void add_candidate(const void* memory, std::uint64_t cycles_lost);
  /// A place with no borrower: an unused one, or else the stalest, which it unpins. It may be null.
  CachedBuffer* recycle();

  hal::Paging paging_;
  bool enabled_;
  Chain<CachedBuffer> pinned_;  // the most recently used first
  std::array<CachedBuffer, list_length> storage_{};

  std::array<Candidate, list_length> candidates_{};
  unsigned next_candidate_ = 0;
};

}  // namespace toroid::msg
