// Waiting for requests, and testing them.
#include <algorithm>
#include <span>

#include "mpi/call.hpp"

using toroid::mpi::Call;
namespace hal = toroid::hal;
namespace msg = toroid::msg;

namespace {

bool is_active(MPI_Request request) { return request != MPI_REQUEST_NULL; }
bool is_finished(MPI_Request request) { return is_active(request) && request->transfer.finished; }
bool is_pending(MPI_Request request) { return is_active(request) && !request->transfer.finished; }

MPI_Status* status_at(MPI_Status* statuses, std::size_t index) {
  return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

/// The requests of one call.
class Requests {
 public:
  Requests(const char* name, int count, MPI_Request* requests) : call_{name} {
    call_.require(count >= 0, "count", count, "a number of requests");
    if (count > 0) {
      requests_ = {&call_.at(requests, "request"), static_cast<std::size_t>(count)};
    }
  }

  [[nodiscard]] int& result(int* pointer, const char* argument) const {
    return call_.at(pointer, argument);
  }

  void wait_for_all(MPI_Status* statuses) {
    for (std::size_t index = 0; index < requests_.size(); ++index) {
      if (is_active(requests_[index])) {
        call_.wait(requests_[index]->transfer);
      }
      retire(requests_[index], status_at(statuses, index));
    }
  }

  void wait_for_one() {
    call_.engine().wait_until([&] { return one_is_ready(); }, [&] { return describe(); });
  }

  [[nodiscard]] bool test_one() {
    return call_.engine().test([&] { return one_is_ready(); }, [&] { return describe(); });
  }

  [[nodiscard]] int test_all(MPI_Status* statuses) {
    if (!call_.engine().test([&] { return std::ranges::none_of(requests_, is_pending); },
                             [&] { return describe(); })) {
      return 0;
    }
    wait_for_all(statuses);
    return 1;
  }

  /// Returns the index of the first that has finished, or MPI_UNDEFINED.
  [[nodiscard]] int retire_first(MPI_Status* status) {
    const auto found = std::ranges::find_if(requests_, is_finished);
    if (found == requests_.end()) {
      Call::fill(status, Call::no_message, 0);
      return MPI_UNDEFINED;
    }
    retire(*found, status);
    return static_cast<int>(found - requests_.begin());
  }

  /// Returns how many had finished, or MPI_UNDEFINED if none was active.
  [[nodiscard]] int retire_finished(int* indices, MPI_Status* statuses) {
    if (std::ranges::none_of(requests_, is_active)) {
      return MPI_UNDEFINED;
    }
    std::size_t retired = 0;
    for (std::size_t index = 0; index < requests_.size(); ++index) {
      if (is_finished(requests_[index])) {
        retire(requests_[index], status_at(statuses, retired));
        (&result(indices, "indices"))[retired++] = static_cast<int>(index);
      }
    }
    return static_cast<int>(retired);
  }

 private:
  [[nodiscard]] bool one_is_ready() const {
    return std::ranges::any_of(requests_, is_finished) ||
           std::ranges::none_of(requests_, is_active);
  }

  [[nodiscard]] hal::Waiting describe() const {
    return call_.waiting_for((*std::ranges::find_if(requests_, is_pending))->transfer);
  }

  void retire(MPI_Request& request, MPI_Status* status) {
    if (!is_active(request)) {
      Call::fill(status, Call::no_message, 0);
      return;
    }
    call_.conclude(request->transfer, status);
    call_.engine().pool().discard(*std::exchange(request, MPI_REQUEST_NULL));
  }

  Call call_;
  std::span<MPI_Request> requests_;
};

void discard_orphan(void* context) {
  msg::Stack& stack = *msg::Stack::current();
  auto& request = *static_cast<MPI_Request>(context);
  stack.mpi->orphans -= request.transfer.is_receive ? 0 : 1;
  stack.engine.pool().discard(request);
}

}  // namespace

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  Requests{"MPI_Wait", 1, request}.wait_for_all(status);
  return MPI_SUCCESS;
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  Requests{"MPI_Waitall", count, requests}.wait_for_all(statuses);
  return MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  Requests set{"MPI_Waitany", count, requests};
  set.wait_for_one();
  set.result(index, "index") = set.retire_first(status);
  return MPI_SUCCESS;
}

int MPI_Waitsome(int incount, MPI_Request* requests, int* outcount, int* indices,
                 MPI_Status* statuses) {
  Requests set{"MPI_Waitsome", incount, requests};
  set.wait_for_one();
  set.result(outcount, "outcount") = set.retire_finished(indices, statuses);
  return MPI_SUCCESS;
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  Requests set{"MPI_Test", 1, request};
  set.result(flag, "flag") = set.test_all(status);
  return MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request* requests, int* flag, MPI_Status* statuses) {
  Requests set{"MPI_Testall", count, requests};
  set.result(flag, "flag") = set.test_all(statuses);
  return MPI_SUCCESS;
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* flag, MPI_Status* status) {
  Requests set{"MPI_Testany", count, requests};
  const bool ready = set.test_one();
  set.result(flag, "flag") = ready ? 1 : 0;
  set.result(index, "index") = ready ? set.retire_first(status) : MPI_UNDEFINED;
  return MPI_SUCCESS;
}

int MPI_Testsome(int incount, MPI_Request* requests, int* outcount, int* indices,
                 MPI_Status* statuses) {
  Requests set{"MPI_Testsome", incount, requests};
  set.result(outcount, "outcount") = set.test_one() ? set.retire_finished(indices, statuses) : 0;
  return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request* request) {
  const Call call{"MPI_Request_free"};
  MPI_Request_object& object =
      call.at(std::exchange(call.at(request, "request"), MPI_REQUEST_NULL), "the request");
  if (object.transfer.finished) {
    call.engine().pool().discard(object);
  } else {
    call.library().orphans += object.transfer.is_receive ? 0 : 1;
    object.transfer.done = {discard_orphan, &object};
  }
  return MPI_SUCCESS;
}
