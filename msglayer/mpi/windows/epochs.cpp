// Opening and closing epochs, and completing what was started in them.
#include "mpi/collectives/checking.hpp"
#include "mpi/groups/agreement.hpp"
#include "mpi/groups/groups.hpp"
#include "mpi/windows/access.hpp"

namespace toroid::mpi {
namespace {

/// The tags of the empty messages that post and complete send.
enum class Note : std::int32_t { posted, completed };

msg::Label label_of(const Window& window, msg::Rank sender, Note note) {
  return {window.comm->context, as_int(window.comm->members().member_of(sender)),
          static_cast<std::int32_t>(note)};
}

/// A note follows all that was sent to the same rank before it, so it needs no flush.
void tell(Call& call, const Window& window, const msg::Group& group, Note note) {
  for (std::uint32_t member = 0; member < group.size; ++member) {
    send_now(call, group.rank_of(member), label_of(window, call.engine().job().rank, note), nullptr,
             0);
  }
}

/// A call on a window. Unless it has failed, there is a window.
struct EpochCall : Call {
  EpochCall(const char* name, MPI_Win handle, int assertions = 0)
      : Call{name}, window{window_for(*this, handle)} {
    constexpr int known = MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT |
                          MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED;
    require((assertions & ~known) == 0, MPI_ERR_ASSERT, "assert", assertions,
            "made of MPI_MODE_* bits");
  }

  [[nodiscard]] bool holds(bool (*condition)(const Window&), const char* complaint) {
    return !failed() && require(condition(*window), MPI_ERR_RMA_SYNC, complaint);
  }

  [[nodiscard]] bool is_passive() {
    return holds(
        [](const Window& each) { return each.locks_held != 0 || each.lock_on_all != Lock::none; },
        "the window is not locked");
  }

  /// Null if the call has failed, or the rank is MPI_PROC_NULL.
  [[nodiscard]] Target* target(int rank) {
    if (failed() || rank == MPI_PROC_NULL) {
      return nullptr;
    }
    const std::uint32_t found = member(window->comm->members(), rank, "rank");
    return failed() ? nullptr : &target_for(*this, *window, found);
  }

  [[nodiscard]] GroupObject* subgroup(MPI_Group handle) {
    GroupObject& found = group(handle);
    if (!failed()) {
      require_subgroup(*this, found.members, window->comm->members());
    }
    return failed() ? nullptr : &found;
  }

  Window* window;
};

bool has_no_access_epoch(const Window& window) {
  return window.locks_held == 0 && window.lock_on_all == Lock::none && !window.accessed;
}

void take_lock(Call& call, Window& window, Target& target, Lock lock) {
  target.lock = lock;
  ++window.locks_held;
  if (lock != Lock::unchecked) {
    start_order(call, window, target, Verb::lock, lock);
    call.wait_for_count(target.accesses);
  }
}

/// Gets may still be reading until the target's accesses have fallen to 0.
void start_unlock(Call& call, Window& window, Target& target) {
  --window.locks_held;
  if (std::exchange(target.lock, Lock::none) == Lock::unchecked) {
    start_flush(call, window, target);
  } else {
    call.wait_for_count(target.accesses);
    start_order(call, window, target, Verb::unlock);
  }
}

int flush(const char* name, int rank, MPI_Win win, bool remotely) {
  EpochCall call{name, win};
  if (Target* const target =
          rank != MPI_PROC_NULL && call.is_passive() ? call.target(rank) : nullptr) {
    if (remotely) {
      start_flush(call, *call.window, *target);
    }
    call.wait_for_count(target->accesses);
  }
  return call.result();
}

/// Returns whether every origin has completed, and if so closes the epoch.
bool close_exposure(EpochCall& call, bool waits) {
  if (!call.holds([](const Window& window) { return static_cast<bool>(window.exposed_to); },
                  "MPI_Win_post has not been called")) {
    return false;
  }
  Window& window = *call.window;
  const msg::Group& origins = window.exposed_to->members;
  for (; window.origins_completed < origins.size; ++window.origins_completed) {
    const msg::Label label =
        label_of(window, origins.rank_of(window.origins_completed), Note::completed);
    if (!waits && !call.engine().test(
                      [&] { return call.mailbox().probe(label) != nullptr; },
                      [&] {
                        return hal::Waiting{call.name(), hal::Waiting::For::message, label.source};
                      })) {
      return false;
    }
    receive_now(call, label, nullptr, 0);
  }
  window.exposed_to = nullptr;
  return true;
}

}  // namespace

void enter_epoch(Call& call, Window& window, Target& target) {
  if (target.lock == Lock::none && window.lock_on_all != Lock::none) {
    take_lock(call, window, target, window.lock_on_all);
  }
  if (!window.may_access(target)) {
    call.fail(MPI_ERR_RMA_SYNC,
              "%s: no epoch is open on rank %u: a fence, start or lock must come first",
              target.member);
  }
}

extern "C" {

int MPI_Win_fence(int assertions, MPI_Win win) {
  EpochCall call{"MPI_Win_fence", win, assertions};
  if (call.holds(has_no_access_epoch, "the window is locked, or MPI_Win_start has been called")) {
    compare_calls(call, *call.window->comm, {}, true);
    flush_all(call, *call.window);
    synchronise(call, *call.window->comm);
    call.window->is_fenced = (assertions & MPI_MODE_NOSUCCEED) == 0;
  }
  return call.result();
}

int MPI_Win_post(MPI_Group group, int assertions, MPI_Win win) {
  EpochCall call{"MPI_Win_post", win, assertions};
  GroupObject* const origins = call.subgroup(group);
  if (call.holds([](const Window& window) { return !window.exposed_to; },
                 "the last MPI_Win_post has not been waited for")) {
    call.window->exposed_to = origins;
    call.window->origins_completed = 0;
    if ((assertions & MPI_MODE_NOCHECK) == 0) {
      tell(call, *call.window, origins->members, Note::posted);
    }
  }
  return call.result();
}

int MPI_Win_start(MPI_Group group, int assertions, MPI_Win win) {
  EpochCall call{"MPI_Win_start", win, assertions};
  GroupObject* const targets = call.subgroup(group);
  if (call.holds(has_no_access_epoch, "an access epoch is open already")) {
    call.window->accessed = targets;
    call.window->is_fenced = false;
    for (std::uint32_t member = 0;
         member < targets->members.size && (assertions & MPI_MODE_NOCHECK) == 0; ++member) {
      receive_now(call, label_of(*call.window, targets->members.rank_of(member), Note::posted),
                  nullptr, 0);
    }
  }
  return call.result();
}

int MPI_Win_complete(MPI_Win win) {
  EpochCall call{"MPI_Win_complete", win};
  if (call.holds([](const Window& window) { return static_cast<bool>(window.accessed); },
                 "MPI_Win_start has not been called")) {
    call.wait_for_count(call.window->accesses);
    tell(call, *call.window, call.window->accessed->members, Note::completed);
    call.window->accessed = nullptr;
  }
  return call.result();
}

int MPI_Win_wait(MPI_Win win) {
  EpochCall call{"MPI_Win_wait", win};
  close_exposure(call, true);
  return call.result();
}

int MPI_Win_test(MPI_Win win, int* flag) {
  EpochCall call{"MPI_Win_test", win};
  call.require_pointer(flag, "flag");
  return call.give(flag, "flag", close_exposure(call, false));
}

int MPI_Win_lock(int lock_type, int rank, int assertions, MPI_Win win) {
  EpochCall call{"MPI_Win_lock", win, assertions};
  call.require(lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE, MPI_ERR_LOCKTYPE,
               "lock_type", lock_type, "MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
  Target* const target = call.target(rank);
  if (target != nullptr &&
      call.require(target->lock == Lock::none && call.window->lock_on_all == Lock::none &&
                       !call.window->accessed,
                   MPI_ERR_RMA_SYNC, "an access epoch is open on that rank already")) {
    const Lock wanted = lock_type == MPI_LOCK_SHARED ? Lock::shared : Lock::exclusive;
    take_lock(call, *call.window, *target,
              (assertions & MPI_MODE_NOCHECK) != 0 ? Lock::unchecked : wanted);
  }
  return call.result();
}

int MPI_Win_unlock(int rank, MPI_Win win) {
  EpochCall call{"MPI_Win_unlock", win};
  Target* const target = call.target(rank);
  if (target != nullptr &&
      call.require(target->lock != Lock::none && call.window->lock_on_all == Lock::none,
                   MPI_ERR_RMA_SYNC, "MPI_Win_lock has not been called for that rank")) {
    start_unlock(call, *call.window, *target);
    call.wait_for_count(target->accesses);
  }
  return call.result();
}

/// Only this rank's own lock is taken now, for its loads and stores. Others are taken at first use.
int MPI_Win_lock_all(int assertions, MPI_Win win) {
  EpochCall call{"MPI_Win_lock_all", win, assertions};
  if (call.holds(has_no_access_epoch, "an access epoch is open already")) {
    call.window->lock_on_all =
        (assertions & MPI_MODE_NOCHECK) != 0 ? Lock::unchecked : Lock::shared;
    enter_epoch(call, *call.window, *call.target(call.window->comm->self));
  }
  return call.result();
}

int MPI_Win_unlock_all(MPI_Win win) {
  EpochCall call{"MPI_Win_unlock_all", win};
  if (call.holds([](const Window& window) { return window.lock_on_all != Lock::none; },
                 "MPI_Win_lock_all has not been called")) {
    call.window->lock_on_all = Lock::none;
    call.window->targets.each([&](Target& target) {
      if (target.lock != Lock::none) {
        start_unlock(call, *call.window, target);
      }
    });
    call.wait_for_count(call.window->accesses);
  }
  return call.result();
}

int MPI_Win_flush(int rank, MPI_Win win) { return flush("MPI_Win_flush", rank, win, true); }

int MPI_Win_flush_local(int rank, MPI_Win win) {
  return flush("MPI_Win_flush_local", rank, win, false);
}

int MPI_Win_flush_all(MPI_Win win) {
  EpochCall call{"MPI_Win_flush_all", win};
  if (call.is_passive()) {
    flush_all(call, *call.window);
  }
  return call.result();
}

int MPI_Win_flush_local_all(MPI_Win win) {
  EpochCall call{"MPI_Win_flush_local_all", win};
  if (call.is_passive()) {
    call.wait_for_count(call.window->accesses);
  }
  return call.result();
}

/// Programs call it in a loop while they watch their window, so it counts as a poll.
int MPI_Win_sync(MPI_Win win) {
  const EpochCall call{"MPI_Win_sync", win};
  hal::write_barrier();
  static_cast<void>(
      call.engine().test([] { return false; }, [&] { return hal::Waiting{call.name()}; }));
  hal::read_barrier();
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
