// The names that a program gives its communicators, datatypes and windows.
#include "mpi/windows/window.hpp"

namespace toroid::mpi {
namespace {

int set_name(Call& call, Annotated* object, const char* name) {
  if (call.require_pointer(name, "the name") && !call.failed()) {
    object->name = copy_text(name, MPI_MAX_OBJECT_NAME);
  }
  return call.result();
}

int get_name(Call& call, const Annotated* object, char* name, int* length) {
  if (call.require_pointer(name, "the name") && !call.failed()) {
    call.give(length, "resultlen", write_text(object->name.data(), name, MPI_MAX_OBJECT_NAME));
  }
  return call.result();
}

}  // namespace

extern "C" {

int MPI_Comm_set_name(MPI_Comm comm, const char* name) {
  Call call{"MPI_Comm_set_name"};
  return set_name(call, &call.communicator(comm), name);
}

int MPI_Comm_get_name(MPI_Comm comm, char* name, int* resultlen) {
  Call call{"MPI_Comm_get_name"};
  return get_name(call, &call.communicator(comm), name, resultlen);
}

int MPI_Type_set_name(MPI_Datatype datatype, const char* name) {
  Call call{"MPI_Type_set_name"};
  return set_name(call, &call.datatype(datatype), name);
}

int MPI_Type_get_name(MPI_Datatype datatype, char* name, int* resultlen) {
  Call call{"MPI_Type_get_name"};
  return get_name(call, &call.datatype(datatype), name, resultlen);
}

int MPI_Win_set_name(MPI_Win win, const char* name) {
  Call call{"MPI_Win_set_name"};
  return set_name(call, window_for(call, win), name);
}

int MPI_Win_get_name(MPI_Win win, char* name, int* resultlen) {
  Call call{"MPI_Win_get_name"};
  return get_name(call, window_for(call, win), name, resultlen);
}

}  // extern "C"

}  // namespace toroid::mpi
