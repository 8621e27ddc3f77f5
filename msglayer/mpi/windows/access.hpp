// An origin's side of one operation on a window.
#pragma once

#include "mpi/messages/request.hpp"
#include "mpi/windows/service.hpp"

namespace toroid::mpi {

/// Each piece in flight holds a reference, so it is locally complete when it is destroyed.
class Access : public Counted {
 public:
  Access(Window& window, Target& target);
  ~Access() override;

  /// Sends an order. Its answer, if it wants one, goes to `result` from `offset` on.
  void order(Call& call, WindowOrder order, const void* data, std::size_t bytes, bool wants_answer,
             std::size_t offset = 0);

  /// These are the DMA engine's work alone.
  void put(msg::Engine& engine, const std::byte* from, std::uint64_t address, std::size_t bytes);
  void get(msg::Engine& engine, std::byte* into, std::uint64_t address, std::size_t bytes);

  HeldData result;
  Request* request = nullptr;

 private:
  struct Answer;

  [[nodiscard]] dma::Location location_of(std::uint64_t address) const;

  Window& window_;
  Target& target_;
};

/// At first contact it waits for the target to describe its window.
[[nodiscard]] Target& target_for(Call& call, Window& window, std::uint32_t member);

/// Asks which memory holds `address`, and waits for the answer.
void look_up(Call& call, Window& window, Target& target, std::uint64_t address);

/// Neither waits: the target's `accesses` fall to 0 when it has been done.
void start_order(Call& call, Window& window, Target& target, Verb verb, Lock lock = Lock::none);
void start_flush(Call& call, Window& window, Target& target);

void flush_all(Call& call, Window& window);

/// Takes the lock that MPI_Win_lock_all put off, if there is one. Fails outside an epoch.
void enter_epoch(Call& call, Window& window, Target& target);

}  // namespace toroid::mpi
