// Requests that the program itself completes.
#include "mpi/messages/request.hpp"

namespace toroid::mpi {
namespace {

struct Generalized final : Task {
  void report(Call& call, MPI_Status* status) override {
    MPI_Status unwanted{};
    write_status(status, {0, MPI_UNDEFINED, MPI_UNDEFINED}, 0);
    call.require_success(query(extra_state, status != MPI_STATUS_IGNORE ? status : &unwanted),
                         "the request's query callback");
  }

  void cancel(Call& call) override {
    call.require_success(withdraw(extra_state, request->transfer.finished ? 1 : 0),
                         "the request's cancel callback");
  }
  [[nodiscard]] hal::Waiting waiting(const char* call) const override { return {call}; }
  int dispose() override { return discard(extra_state); }

  MPI_Grequest_query_function* query = nullptr;
  MPI_Grequest_free_function* discard = nullptr;
  MPI_Grequest_cancel_function* withdraw = nullptr;
  void* extra_state = nullptr;
};

}  // namespace

extern "C" {

int MPI_Grequest_start(MPI_Grequest_query_function* query_fn, MPI_Grequest_free_function* free_fn,
                       MPI_Grequest_cancel_function* cancel_fn, void* extra_state,
                       MPI_Request* request) {
  Call call{"MPI_Grequest_start"};
  if (call.require(query_fn != nullptr && free_fn != nullptr && cancel_fn != nullptr, MPI_ERR_ARG,
                   "a callback is a null pointer") &&
      call.require_pointer(request, "request")) {
    auto& task = *new Generalized;
    task.query = query_fn;
    task.discard = free_fn;
    task.withdraw = cancel_fn;
    task.extra_state = extra_state;
    task.completed_by_program = true;
    *request = &new_request(call, task);
    // As for a receive, MPI_Finalize does not wait for one that has been freed.
    (*request)->transfer.is_receive = true;
  }
  return call.result();
}

int MPI_Grequest_complete(MPI_Request request) {
  Call call{"MPI_Grequest_complete"};
  if (call.require(request != MPI_REQUEST_NULL && request->task != nullptr &&
                       request->task->completed_by_program,
                   MPI_ERR_REQUEST, "request is not a generalized request")) {
    request->transfer.finish();
  }
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
