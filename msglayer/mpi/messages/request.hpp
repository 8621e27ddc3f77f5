// Requests. A plain send or receive is only a transfer; any other kind has a Task too.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {
struct Task;
}

/// Whatever its kind, it is complete when `transfer.finished`.
struct MPI_Request_object {  // NOLINT(readability-identifier-naming): named in mpi.h.
  toroid::msg::Transfer transfer;
  /// Counted, but by hand, so that a plain one needs no destructor.
  toroid::mpi::Task* task = nullptr;
  bool cancelled = false;
  bool inactive = false;  ///< Persistent, and not started.
  bool freed = false;
  bool withdrawing = false;
  bool still_sending;  ///< While it is `withdrawing`.
  toroid::msg::Withdrawal withdrawal;
};

namespace toroid::mpi {

using Request = MPI_Request_object;

/// What a task does not override is as for a plain transfer. Its handle is the request's Fortran
/// one.
struct Task : Object {
  virtual void start(Call& /*call*/) {}
  virtual void report(Call& call, MPI_Status* status);
  virtual void cancel(Call& call);
  [[nodiscard]] virtual hal::Waiting waiting(const char* call) const;

  /// The request is going. Returns an error code.
  virtual int dispose() { return MPI_SUCCESS; }

  Request* request = nullptr;
  bool persistent = false;
  bool completed_by_program = false;
};

[[nodiscard, gnu::always_inline]] inline Request& new_request(msg::Engine& engine,
                                                              Library& library) {
  auto& request = engine.pool().make<Request>();
  request.transfer.done.function = nullptr;
  ++library.requests;
  return request;
}

/// Unfinished, and with no message to report.
[[nodiscard]] Request& new_request(Call& call, Task& task);

inline void write_status(MPI_Status* status, const msg::Label& label, std::size_t bytes,
                         bool cancelled = false) {
  if (status != MPI_STATUS_IGNORE) {
    status->MPI_SOURCE = label.source;
    status->MPI_TAG = label.tag;
    status->toroid_cancelled = static_cast<int>(cancelled);
    status->toroid_bytes = bytes;
  }
}

void write_empty_status(MPI_Status* status);

/// Of a finished transfer. An error goes to its communicator's handler.
void report_transfer(Call& call, const msg::Transfer& transfer, MPI_Status* status,
                     bool cancelled = false);

/// Of a finished request, which may be null or inactive.
void report(Call& call, const Request* request, MPI_Status* status);

/// Reports it too. A persistent request becomes inactive, and any other null.
void retire(Call& call, MPI_Request& request, MPI_Status* status);

/// Waits for it, then retires it.
int complete(Call& call, MPI_Request request, MPI_Status* status);

[[nodiscard]] inline hal::Waiting waiting_for(const Request& request, const char* call) {
  return request.task != nullptr ? request.task->waiting(call) : request.transfer.waiting(call);
}

}  // namespace toroid::mpi
