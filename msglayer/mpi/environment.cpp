// Start-up, shut-down and enquiries.
#include "mpi/call.hpp"

using toroid::mpi::Call;
using toroid::mpi::Library;
namespace hal = toroid::hal;
namespace msg = toroid::msg;

namespace {

const Library* library_if_started() {
  const msg::Stack* stack = msg::Stack::current();
  return stack != nullptr ? stack->mpi : nullptr;
}

}  // namespace

int MPI_Init(int* /*argc*/, char*** /*argv*/) {
  const hal::InterruptMask mask;
  msg::Stack& stack = msg::Stack::start();
  if (stack.mpi != nullptr) {
    hal::abort_job(1, "MPI_Init was called a second time");
  }
  const msg::Job& job = stack.engine.job();
  msg::show_protocols(job, "MPI", msg::Mailbox::info_bytes);
  stack.mpi = new (hal::allocate(sizeof(Library)))
      Library{{{{{msg::Rank{0}, job.ranks, job.rank}, 0}, {{job.rank, 1, job.rank}, 2}}}, false, 0};
  return MPI_SUCCESS;
}

int MPI_Init_thread(int* argc, char*** argv, int /*required*/, int* provided) {
  MPI_Init(argc, argv);
  Call{"MPI_Init_thread"}.at(provided, "provided") = MPI_THREAD_SINGLE;
  return MPI_SUCCESS;
}

int MPI_Initialized(int* flag) {
  *flag = library_if_started() != nullptr ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Finalized(int* flag) {
  *flag = library_if_started() != nullptr && library_if_started()->finalized ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Finalize() {
  const Call call{"MPI_Finalize"};
  call.engine().wait_until([&] { return call.library().orphans == 0; },
                           [&] { return hal::Waiting{call.name()}; });
  // No rank stops serving its FIFO while another may still need it to.
  toroid::mpi::barrier(call.name(), MPI_COMM_WORLD);
  call.library().finalized = true;
  return MPI_SUCCESS;
}

int MPI_Abort(MPI_Comm /*comm*/, int errorcode) {
  hal::abort_job(errorcode, "MPI_Abort was called with error code %d", errorcode);
}

int MPI_Get_version(int* version, int* subversion) {
  *version = MPI_VERSION;
  *subversion = MPI_SUBVERSION;
  return MPI_SUCCESS;
}

int MPI_Get_processor_name(char* name, int* resultlen) {
  const Call call{"MPI_Get_processor_name"};
  call.at(resultlen, "resultlen") = call.engine().job().write_node_name(&call.at(name, "name"));
  return MPI_SUCCESS;
}

double MPI_Wtime() { return static_cast<double>(hal::cycles()) / hal::cycles_per_second; }

double MPI_Wtick() { return 1.0 / hal::cycles_per_second; }

int MPI_Comm_rank(MPI_Comm comm, int* rank) {
  const Call call{"MPI_Comm_rank"};
  call.at(rank, "rank") = static_cast<int>(call.communicator(comm).group.self);
  return MPI_SUCCESS;
}

int MPI_Comm_size(MPI_Comm comm, int* size) {
  const Call call{"MPI_Comm_size"};
  call.at(size, "size") = static_cast<int>(call.communicator(comm).group.size);
  return MPI_SUCCESS;
}

int MPI_Type_size(MPI_Datatype datatype, int* size) {
  const Call call{"MPI_Type_size"};
  call.at(size, "size") = call.datatype(datatype).size;
  return MPI_SUCCESS;
}
