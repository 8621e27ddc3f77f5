// Start-up, shut-down, and enquiries about the machine.
#include "mpi/collectives/checking.hpp"
#include "mpi/environment/attributes.hpp"
#include "mpi/environment/info.hpp"
#include "mpi/groups/agreement.hpp"

namespace toroid::mpi {
namespace {

Communicator& predefine_communicator(Library& library, MPI_Comm handle, const char* name,
                                     msg::Rank first, std::uint32_t size) {
  auto* const group = new GroupObject{{first, size, library.stack.engine.job().rank}};
  auto& comm = *new Communicator{group, group};
  library.communicators.predefine(comm, handle);
  comm.name = copy_text(name, MPI_MAX_OBJECT_NAME);
  comm.errors = static_cast<ErrorHandler*>(library.error_handlers.find(MPI_ERRORS_ARE_FATAL));
  comm.open(context_numbered(static_cast<std::uint64_t>(handle - MPI_COMM_WORLD)));
  return comm;
}

void start(const char* name) {
  const hal::InterruptMask mask;
  msg::Stack& stack = msg::Stack::start();
  if (stack.mpi != nullptr || stack.mpi_finalized) {
    hal::abort_job(1, "%s was called when MPI had been started already", name);
  }
  const msg::Job& job = stack.engine.job();
  msg::show_protocols(job, "MPI", msg::Mailbox::info_bytes);
  Library& library = *(stack.mpi = new Library{stack});
  library.error_handlers.predefine(*new ErrorHandler, MPI_ERRORS_ARE_FATAL);
  library.error_handlers.predefine(*new ErrorHandler, MPI_ERRORS_RETURN);
  library.groups.predefine(*new GroupObject{{job.rank, 0, job.rank}}, MPI_GROUP_EMPTY);
  library.infos.predefine(*new Info, MPI_INFO_ENV);
  library.world =
      &predefine_communicator(library, MPI_COMM_WORLD, "MPI_COMM_WORLD", msg::Rank{0}, job.ranks);
  predefine_communicator(library, MPI_COMM_SELF, "MPI_COMM_SELF", job.rank, 1);
}

/// MPI_Alloc_mem keeps the length just before the memory, for MPI_Free_mem.
constexpr std::size_t length_room = hal::allocation_alignment;

}  // namespace

extern "C" {

int MPI_Init(int* /*argc*/, char*** /*argv*/) {
  start("MPI_Init");
  return MPI_SUCCESS;
}

int MPI_Init_thread(int* /*argc*/, char*** /*argv*/, int /*required*/, int* provided) {
  start("MPI_Init_thread");
  return Call{"MPI_Init_thread"}.give(provided, "provided", MPI_THREAD_SINGLE);
}

int MPI_Query_thread(int* provided) {
  return Call{"MPI_Query_thread"}.give(provided, "provided", MPI_THREAD_SINGLE);
}

int MPI_Is_thread_main(int* flag) { return Call{"MPI_Is_thread_main"}.give(flag, "flag", true); }

int MPI_Initialized(int* flag) {
  const msg::Stack* const stack = msg::Stack::current();
  *flag = stack != nullptr && (stack->mpi != nullptr || stack->mpi_finalized) ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Finalized(int* flag) {
  const msg::Stack* const stack = msg::Stack::current();
  *flag = stack != nullptr && stack->mpi_finalized ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Finalize() {
  Call call{"MPI_Finalize"};
  delete_attributes(call, call.communicator(MPI_COMM_SELF));
  Communicator& world = call.communicator(MPI_COMM_WORLD);
  delete_attributes(call, world);
  compare_calls(call, world, {}, true);
  call.wait_for_count(call.library().unawaited);
  // No rank stops serving its FIFO while another may still need it to.
  synchronise(call, world);
  report_leftovers(call);
  call.stack().mpi = nullptr;
  call.stack().mpi_finalized = true;
  return call.result();
}

int MPI_Abort(MPI_Comm /*comm*/, int errorcode) {
  hal::abort_job(errorcode, "MPI_Abort was called with error code %d", errorcode);
}

int MPI_Get_version(int* version, int* subversion) {
  *version = MPI_VERSION;
  *subversion = MPI_SUBVERSION;
  return MPI_SUCCESS;
}

int MPI_Get_library_version(char* version, int* resultlen) {
  *resultlen = write_text("Toroid " TOROID_VERSION, version, MPI_MAX_LIBRARY_VERSION_STRING);
  return MPI_SUCCESS;
}

int MPI_Get_processor_name(char* name, int* resultlen) {
  Call call{"MPI_Get_processor_name"};
  return call.require_pointer(name, "name")
             ? call.give(resultlen, "resultlen", call.engine().job().write_node_name(name))
             : call.result();
}

double MPI_Wtime() { return hal::seconds_in(hal::cycles()); }

double MPI_Wtick() { return 1.0 / hal::cycles_per_second; }

/// The standard has the library ignore it; it is there for profilers to replace.
int MPI_Pcontrol(int /*level*/, ...) { return MPI_SUCCESS; }

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void* baseptr) {
  Call call{"MPI_Alloc_mem"};
  call.hints(info);
  call.require(size >= 0, MPI_ERR_ARG, "size", size, "0 or more");
  const std::size_t bytes = static_cast<std::size_t>(size) + length_room;
  call.require(bytes >> 20 < hal::personality().memory_mib || bytes >> 20 == 0, MPI_ERR_NO_MEM,
               "size", size, "within kernel.firmware_heap_kib");
  if (call.require_pointer(baseptr, "baseptr") && !call.failed()) {
    void* const block = hal::allocate(bytes);
    *static_cast<std::size_t*>(block) = bytes;
    *static_cast<void**>(baseptr) = shifted(block, length_room);
  }
  return call.result();
}

int MPI_Free_mem(void* base) {
  const Call call{"MPI_Free_mem"};
  if (base != nullptr) {
    void* const block = static_cast<std::byte*>(base) - length_room;
    hal::release(block, *static_cast<std::size_t*>(block));
  }
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
