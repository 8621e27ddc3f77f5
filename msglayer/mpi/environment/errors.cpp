// Error codes and error handlers.
#include "mpi/windows/window.hpp"

namespace toroid::mpi {

struct AddedError : Pooled {
  AddedError* next;
  int code;
  int error_class;
  Array<char> text;
};

namespace {

/// Indexed by class.
constexpr std::array<const char*, MPI_ERR_LASTCODE + 1> meanings{"no error",
                                                                 "invalid buffer",
                                                                 "invalid count",
                                                                 "invalid datatype",
                                                                 "invalid tag",
                                                                 "invalid communicator",
                                                                 "invalid rank",
                                                                 "invalid request",
                                                                 "invalid root",
                                                                 "invalid group",
                                                                 "invalid operation",
                                                                 "invalid topology",
                                                                 "invalid dimensions",
                                                                 "invalid argument",
                                                                 "unknown error",
                                                                 "message truncated",
                                                                 "other error",
                                                                 "internal error",
                                                                 "the error is in a status",
                                                                 "the request is pending",
                                                                 "invalid key value",
                                                                 "out of memory",
                                                                 "invalid base address",
                                                                 "info key too long",
                                                                 "info value too long",
                                                                 "no such info key",
                                                                 "invalid info object",
                                                                 "invalid window",
                                                                 "invalid size",
                                                                 "invalid displacement",
                                                                 "invalid lock type",
                                                                 "invalid assertion",
                                                                 "conflicting accesses to a window",
                                                                 "one-sided call outside an epoch",
                                                                 "access outside the window",
                                                                 "memory cannot be attached",
                                                                 "memory cannot be shared",
                                                                 "wrong flavour of window",
                                                                 "unsupported data representation",
                                                                 "unsupported operation",
                                                                 "last error code"};

bool is_predefined(int code) { return code >= 0 && code <= MPI_ERR_LASTCODE; }

AddedError* added_error(Call& call, int code) {
  AddedError* const added =
      call.library().added_errors.find([&](const AddedError& each) { return each.code == code; });
  call.require(added != nullptr || is_predefined(code), MPI_ERR_ARG, "errorcode", code,
               "an error code");
  return added;
}

int add_error(Call& call, int* code, int error_class) {
  Library& library = call.library();
  if (call.give(code, "the result", library.last_error_code + 1) == MPI_SUCCESS) {
    library.added_errors.push_front(
        *new AddedError{{}, nullptr, ++library.last_error_code, error_class, {}});
  }
  return call.result();
}

ErrorHandler* error_handler(Call& call, MPI_Errhandler handle) {
  return call.find<ErrorHandler>(call.library().error_handlers, handle, MPI_ERR_ARG, "errhandler",
                                 "an error handler");
}

int create_handler(const char* name, MPI_Comm_errhandler_function* function,
                   MPI_Errhandler* handle) {
  Call call{name};
  call.require(function != nullptr, MPI_ERR_ARG, "function is a null pointer");
  auto* const handler = new ErrorHandler;
  handler->function = function;
  return call.give_handle(handle, "errhandler", call.library().error_handlers, handler);
}

int set_handler(Call& call, Reporter* owner, MPI_Errhandler handle) {
  ErrorHandler* const handler = error_handler(call, handle);
  if (!call.failed()) {
    owner->errors = handler;
  }
  return call.result();
}

int get_handler(Call& call, const Reporter* owner, MPI_Errhandler* handle) {
  return call.failed() ? call.result()
                       : call.give_handle(handle, "errhandler", call.library().error_handlers,
                                          owner->errors.get());
}

int call_handler(Call& call, int code) {
  const int result = call.result();
  const AddedError* const added = call.library().added_errors.find(
      [&](const AddedError& each) { return each.code == code && !each.text.empty(); });
  const char* const meaning = is_predefined(code) ? meanings[static_cast<std::size_t>(code)] : "";
  call.fail(code, "%s: the program raised error %d: %s", code,
            added != nullptr ? added->text.data() : meaning);
  return result;
}

}  // namespace

extern "C" {

int MPI_Error_class(int errorcode, int* errorclass) {
  Call call{"MPI_Error_class"};
  const AddedError* const added = added_error(call, errorcode);
  return call.give(errorclass, "errorclass", added != nullptr ? added->error_class : errorcode);
}

int MPI_Error_string(int errorcode, char* string, int* resultlen) {
  Call call{"MPI_Error_string"};
  const AddedError* const added = added_error(call, errorcode);
  if (!call.require_pointer(string, "string") || call.failed()) {
    return call.result();
  }
  const char* const text =
      added != nullptr ? added->text.data() : meanings[static_cast<std::size_t>(errorcode)];
  return call.give(resultlen, "resultlen", write_text(text, string, MPI_MAX_ERROR_STRING));
}

int MPI_Add_error_class(int* errorclass) {
  Call call{"MPI_Add_error_class"};
  return add_error(call, errorclass, call.library().last_error_code + 1);
}

int MPI_Add_error_code(int errorclass, int* errorcode) {
  Call call{"MPI_Add_error_code"};
  added_error(call, errorclass);
  return add_error(call, errorcode, errorclass);
}

int MPI_Add_error_string(int errorcode, const char* string) {
  Call call{"MPI_Add_error_string"};
  AddedError* const added = added_error(call, errorcode);
  if (call.require(added != nullptr, MPI_ERR_ARG, "errorcode", errorcode,
                   "one that the program added") &&
      call.require_pointer(string, "string")) {
    added->text = copy_text(string, MPI_MAX_ERROR_STRING);
  }
  return call.result();
}

int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function* function, MPI_Errhandler* errhandler) {
  return create_handler("MPI_Comm_create_errhandler", function, errhandler);
}

int MPI_Win_create_errhandler(MPI_Win_errhandler_function* function, MPI_Errhandler* errhandler) {
  return create_handler("MPI_Win_create_errhandler", function, errhandler);
}

int MPI_Errhandler_free(MPI_Errhandler* errhandler) {
  Call call{"MPI_Errhandler_free"};
  ErrorHandler* const handler = error_handler(call, call.handle_at(errhandler, "errhandler"));
  if (handler != nullptr && handler->predefined) {
    return call.give(errhandler, "errhandler", MPI_ERRHANDLER_NULL);
  }
  return call.free(handler, errhandler, MPI_ERR_ARG);
}

int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler) {
  Call call{"MPI_Comm_set_errhandler"};
  return set_handler(call, &call.communicator(comm), errhandler);
}

int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler* errhandler) {
  Call call{"MPI_Comm_get_errhandler"};
  return get_handler(call, &call.communicator(comm), errhandler);
}

int MPI_Comm_call_errhandler(MPI_Comm comm, int errorcode) {
  Call call{"MPI_Comm_call_errhandler"};
  static_cast<void>(call.communicator(comm));
  return call_handler(call, errorcode);
}

int MPI_Win_set_errhandler(MPI_Win win, MPI_Errhandler errhandler) {
  Call call{"MPI_Win_set_errhandler"};
  return set_handler(call, window_for(call, win), errhandler);
}

int MPI_Win_get_errhandler(MPI_Win win, MPI_Errhandler* errhandler) {
  Call call{"MPI_Win_get_errhandler"};
  return get_handler(call, window_for(call, win), errhandler);
}

int MPI_Win_call_errhandler(MPI_Win win, int errorcode) {
  Call call{"MPI_Win_call_errhandler"};
  window_for(call, win);
  return call_handler(call, errorcode);
}

}  // extern "C"
}  // namespace toroid::mpi
