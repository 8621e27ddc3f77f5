#include "mpi/messages/request.hpp"

namespace toroid::mpi {
namespace {

constexpr msg::Label no_message{0, MPI_ANY_SOURCE, MPI_ANY_TAG};

/// A transfer keeps no pointer to its communicator, since only an error needs it.
Communicator* communicator_with(const Library& library, msg::Context context) {
  const auto* const found =
      std::ranges::find_if(library.communicators.all(), [&](const Object* each) {
        return each != nullptr && static_cast<const Communicator*>(each)->context == context;
      });
  return found != library.communicators.all().end() ? static_cast<Communicator*>(*found) : nullptr;
}

int destroy(Request& request) {
  int code = MPI_SUCCESS;
  if (request.task != nullptr) {
    code = request.task->dispose();
    request.task->drop();
  }
  msg::Stack::current()->engine.pool().discard(request);
  return code;
}

/// Its transfer has finished, after the program cancelled or freed it.
void settle(void* context) {
  Request& request = *static_cast<Request*>(context);
  if (request.withdrawing) {
    request.still_sending = request.transfer.finished = false;
  } else if (request.freed) {
    if (!request.transfer.is_receive) {
      --Library::get().unawaited;
    }
    destroy(request);
  }
}

void withdrawal_answered(void* context) {
  Request& request = *static_cast<Request*>(context);
  request.withdrawing = false;
  request.cancelled = request.withdrawal.succeeded;
  if (!request.still_sending) {
    request.transfer.finish();
  }
}

void cancel_transfer(Call& call, Request& request) {
  msg::Transfer& transfer = request.transfer;
  if (transfer.is_receive) {
    request.cancelled |= !transfer.finished && call.mailbox().cancel(transfer);
  } else if (transfer.label.source != MPI_PROC_NULL && !request.withdrawing && !request.cancelled) {
    request.withdrawing = true;
    request.still_sending = !std::exchange(transfer.finished, false);
    transfer.done = {settle, &request};
    request.withdrawal.done = {withdrawal_answered, &request};
    call.stack().withdrawals.start(request.withdrawal, transfer);
  }
}

void attach(Request& request, Task& task) {
  request.task = &task;
  task.request = &request;
  ++task.references;
}

Request* request_at(Call& call, const MPI_Request* handle) {
  const bool found =
      call.require_pointer(handle, "request") &&
      call.require(*handle != MPI_REQUEST_NULL, MPI_ERR_REQUEST, "the request is MPI_REQUEST_NULL");
  return found ? *handle : nullptr;
}

void start(Call& call, const MPI_Request* handle) {
  Request* const request = request_at(call, handle);
  if (request != nullptr && call.require(request->inactive, MPI_ERR_REQUEST,
                                         "the request is active already, or is not persistent")) {
    request->inactive = request->cancelled = false;
    ++call.library().requests;
    request->task->start(call);
  }
}

}  // namespace

void Task::report(Call& call, MPI_Status* status) {
  report_transfer(call, request->transfer, status, request->cancelled);
}

void Task::cancel(Call& call) { cancel_transfer(call, *request); }

hal::Waiting Task::waiting(const char* call) const { return request->transfer.waiting(call); }

Request& new_request(Call& call, Task& task) {
  Request& request = new_request(call.engine(), call.library());
  request.transfer.finished = request.transfer.is_receive = false;
  request.transfer.label = {0, MPI_PROC_NULL, MPI_ANY_TAG};
  request.transfer.bytes = request.transfer.capacity = 0;
  attach(request, task);
  return request;
}

void write_empty_status(MPI_Status* status) {
  write_status(status, no_message, 0);
  if (status != MPI_STATUS_IGNORE) {
    status->MPI_ERROR = MPI_SUCCESS;
  }
}

void report_transfer(Call& call, const msg::Transfer& transfer, MPI_Status* status,
                     bool cancelled) {
  write_status(status, transfer.label, std::min(transfer.bytes, transfer.capacity), cancelled);
  if (transfer.bytes > transfer.capacity) {
    call.report_to(communicator_with(call.library(), transfer.label.context));
    call.refuse_truncation(transfer);
  }
}

void report(Call& call, const Request* request, MPI_Status* status) {
  if (request == MPI_REQUEST_NULL || request->inactive) {
    write_empty_status(status);
  } else if (request->task != nullptr) {
    request->task->report(call, status);
  } else {
    report_transfer(call, request->transfer, status, request->cancelled);
  }
}

void retire(Call& call, MPI_Request& request, MPI_Status* status) {
  report(call, request, status);
  if (request == MPI_REQUEST_NULL || request->inactive) {
    return;
  }
  --call.library().requests;
  request->inactive = request->task != nullptr && request->task->persistent;
  if (!request->inactive) {
    call.require_success(destroy(*std::exchange(request, MPI_REQUEST_NULL)),
                         "the request's free callback");
  }
}

int complete(Call& call, MPI_Request request, MPI_Status* status) {
  if (request != MPI_REQUEST_NULL) {
    call.engine().wait_until([&] { return request->transfer.finished; },
                             [&] { return waiting_for(*request, call.name()); });
    retire(call, request, status);
  }
  return call.result();
}

extern "C" {

int MPI_Start(MPI_Request* request) {
  Call call{"MPI_Start"};
  start(call, request);
  return call.result();
}

int MPI_Startall(int count, MPI_Request* requests) {
  Call call{"MPI_Startall"};
  for (const MPI_Request& request : call.array(requests, call.count(count), "requests")) {
    start(call, &request);
  }
  return call.result();
}

int MPI_Cancel(MPI_Request* request) {
  Call call{"MPI_Cancel"};
  Request* const object = request_at(call, request);
  if (object != nullptr &&
      call.require(!object->inactive, MPI_ERR_REQUEST, "the request has not been started")) {
    if (object->task != nullptr) {
      object->task->cancel(call);
    } else {
      cancel_transfer(call, *object);
    }
  }
  return call.result();
}

int MPI_Request_free(MPI_Request* request) {
  Call call{"MPI_Request_free"};
  Request* const object = request_at(call, request);
  if (object == nullptr) {
    return call.result();
  }
  *request = MPI_REQUEST_NULL;
  call.library().requests -= object->inactive ? 0 : 1;
  if (object->transfer.finished) {
    call.require_success(destroy(*object), "the request's free callback");
  } else {
    object->freed = true;
    object->transfer.done = {settle, object};
    call.library().unawaited += object->transfer.is_receive ? 0 : 1;
  }
  return call.result();
}

int MPI_Test_cancelled(const MPI_Status* status, int* flag) {
  Call call{"MPI_Test_cancelled"};
  return call.give(flag, "flag",
                   call.require_pointer(status, "status") && status->toroid_cancelled != 0);
}

int MPI_Status_set_cancelled(MPI_Status* status, int flag) {
  Call call{"MPI_Status_set_cancelled"};
  return call.give(status != nullptr ? &status->toroid_cancelled : nullptr, "status", flag != 0);
}

MPI_Fint MPI_Request_c2f(MPI_Request request) {
  const Call call{"MPI_Request_c2f"};
  Handles& numbers = call.library().request_numbers;
  if (request == MPI_REQUEST_NULL) {
    return numbers.null();
  }
  if (request->task == nullptr) {
    attach(*request, *new Task);
  }
  // The number lasts as long as the request, and must not keep the task alive.
  const int number = numbers.issue(*request->task);
  int spare = number;
  numbers.withdraw(*request->task, spare);
  return number;
}

MPI_Request MPI_Request_f2c(MPI_Fint request) {
  const Call call{"MPI_Request_f2c"};
  const auto* const task = static_cast<Task*>(call.library().request_numbers.find(request));
  return task != nullptr ? task->request : MPI_REQUEST_NULL;
}

}  // extern "C"
}  // namespace toroid::mpi
