// Waiting for requests, and testing them.
#include "mpi/base/quick_call.hpp"
#include "mpi/messages/request.hpp"

namespace toroid::mpi {
namespace {

bool is_active(MPI_Request request) { return request != MPI_REQUEST_NULL && !request->inactive; }
bool is_finished(MPI_Request request) { return is_active(request) && request->transfer.finished; }
bool is_pending(MPI_Request request) {
  return request != MPI_REQUEST_NULL && !request->transfer.finished;
}

/// In a call of its own, so that each request's error is told apart from the others'.
[[gnu::noinline]] int retire_unusual(const char* name, MPI_Request& request, MPI_Status* status) {
  Call call{name};
  retire(call, request, status);
  return call.result();
}

/// Whether a finished request needs nothing but its status and its memory back.
bool is_plain(const Request& request) {
  return hal::all_zero(request.task, request.transfer.bytes > request.transfer.capacity);
}

/// Returns the request's error code.
[[gnu::always_inline]] inline int wait_and_retire(const QuickCall& call, const char* name,
                                                  MPI_Request& handle, MPI_Status* status) {
  Request* const request = handle;
  if (request == MPI_REQUEST_NULL) {
    write_empty_status(status);
    return MPI_SUCCESS;
  }
  const msg::Transfer& transfer = request->transfer;
  call.engine().wait_until([&] { return transfer.finished; },
                           [&] { return waiting_for(*request, name); });
  if (!is_plain(*request)) [[unlikely]] {
    return retire_unusual(name, handle, status);
  }
  write_status(status, transfer.label, transfer.bytes, request->cancelled);
  --call.library().requests;
  call.engine().pool().discard(*request);
  handle = MPI_REQUEST_NULL;
  return MPI_SUCCESS;
}

/// The requests of one call.
class Requests {
 public:
  Requests(const char* name, int count, MPI_Request* requests)
      : call{name}, requests_{call.array(requests, call.count(count), "request")} {}

  void wait_for_one() {
    call.engine().wait_until([&] { return one_is_ready(); }, [&] { return describe(); });
  }

  [[nodiscard]] bool test_one() {
    return call.engine().test([&] { return one_is_ready(); }, [&] { return describe(); });
  }

  [[nodiscard]] bool test_all() {
    return call.engine().test([&] { return std::ranges::none_of(requests_, is_pending); },
                              [&] { return describe(); });
  }

  int retire_all(MPI_Status* statuses) {
    if (statuses == MPI_STATUSES_IGNORE) {
      retire_leading_plain();
    }
    int errors = 0;
    MPI_Status unwanted;
    // With no array, each status goes to the same place, which saves a branch for each.
    const std::size_t step = statuses != MPI_STATUSES_IGNORE ? 1 : 0;
    MPI_Status* status = step != 0 ? statuses : &unwanted;
    for (MPI_Request& request : requests_) {
      errors |= status->MPI_ERROR = wait_and_retire(quick_, call.name(), request, status);
      status += step;
    }
    return errors != 0 ? MPI_ERR_IN_STATUS : call.result();
  }

  int retire_first(int* index, MPI_Status* status) {
    const auto found = std::ranges::find_if(requests_, is_finished);
    MPI_Request none = MPI_REQUEST_NULL;
    if (call.give(index, "index",
                  found != requests_.end() ? found - requests_.begin() : MPI_UNDEFINED) !=
        MPI_SUCCESS) {
      return call.result();
    }
    return wait_and_retire(quick_, call.name(), found != requests_.end() ? *found : none, status);
  }

  int retire_finished(int* count, int* indices, MPI_Status* statuses) {
    if (std::ranges::none_of(requests_, is_active)) {
      return call.give(count, "outcount", MPI_UNDEFINED);
    }
    if (!call.require_pointer(indices, "indices") ||
        call.give(count, "outcount", 0) != MPI_SUCCESS) {
      return call.result();
    }
    int errors = 0;
    MPI_Status unwanted;
    for (std::size_t index = 0; index < requests_.size(); ++index) {
      if (is_finished(requests_[index])) {
        MPI_Status& status = statuses != MPI_STATUSES_IGNORE ? statuses[*count] : unwanted;
        errors |= status.MPI_ERROR =
            wait_and_retire(quick_, call.name(), requests_[index], &status);
        indices[(*count)++] = as_int(index);
      }
    }
    return errors != 0 ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
  }

  Call call;

 private:
  /// Waits for requests and drops them from the set, until one needs more than its memory back.
  void retire_leading_plain() {
    msg::Engine& engine = call.engine();
    MPI_Request* handle = requests_.data();
    for (MPI_Request* const end = handle + requests_.size();
         handle != end && *handle != MPI_REQUEST_NULL; ++handle) {
      Request& request = **handle;
      engine.wait_until([&] { return request.transfer.finished; },
                        [&] { return waiting_for(request, call.name()); });
      if (!is_plain(request)) [[unlikely]] {
        break;
      }
      engine.pool().discard(request);
      *handle = MPI_REQUEST_NULL;
    }
    const auto retired = static_cast<std::uint32_t>(handle - requests_.data());
    call.library().requests -= retired;
    requests_ = requests_.subspan(retired);
  }

  [[nodiscard]] bool one_is_ready() const {
    return std::ranges::any_of(requests_, is_finished) ||
           std::ranges::none_of(requests_, is_active);
  }

  [[nodiscard]] hal::Waiting describe() const {
    return waiting_for(**std::ranges::find_if(requests_, is_pending), call.name());
  }

  QuickCall quick_;
  std::span<MPI_Request> requests_;
};

}  // namespace

extern "C" {

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const QuickCall call;
  if (!call.in_session() || request == nullptr) [[unlikely]] {
    return Requests{"MPI_Wait", 1, request}.call.result();
  }
  return wait_and_retire(call, "MPI_Wait", *request, status);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  return Requests{"MPI_Waitall", count, requests}.retire_all(statuses);
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  Requests set{"MPI_Waitany", count, requests};
  set.wait_for_one();
  return set.retire_first(index, status);
}

int MPI_Waitsome(int incount, MPI_Request* requests, int* outcount, int* indices,
                 MPI_Status* statuses) {
  Requests set{"MPI_Waitsome", incount, requests};
  set.wait_for_one();
  return set.retire_finished(outcount, indices, statuses);
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  Requests set{"MPI_Test", 1, request};
  const bool ready = set.test_all();
  int index = 0;
  return set.call.give(flag, "flag", ready) == MPI_SUCCESS && ready
             ? set.retire_first(&index, status)
             : set.call.result();
}

int MPI_Testall(int count, MPI_Request* requests, int* flag, MPI_Status* statuses) {
  Requests set{"MPI_Testall", count, requests};
  const bool ready = set.test_all();
  return set.call.give(flag, "flag", ready) == MPI_SUCCESS && ready ? set.retire_all(statuses)
                                                                    : set.call.result();
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* flag, MPI_Status* status) {
  Requests set{"MPI_Testany", count, requests};
  const bool ready = set.test_one();
  set.call.give(flag, "flag", ready);
  return ready ? set.retire_first(index, status) : set.call.give(index, "index", MPI_UNDEFINED);
}

int MPI_Testsome(int incount, MPI_Request* requests, int* outcount, int* indices,
                 MPI_Status* statuses) {
  Requests set{"MPI_Testsome", incount, requests};
  return set.test_one() ? set.retire_finished(outcount, indices, statuses)
                        : set.call.give(outcount, "outcount", 0);
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  Requests set{"MPI_Request_get_status", 1, &request};
  const bool ready = set.test_all();
  if (set.call.give(flag, "flag", ready) == MPI_SUCCESS && ready) {
    report(set.call, request, status);
  }
  return set.call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
