#include "mpi/call.hpp"

namespace toroid::mpi {

void Call::refuse_outside_session(const char* name) {
  const msg::Stack* stack = msg::Stack::current();
  const bool started = stack != nullptr && stack->mpi != nullptr;
  hal::abort_job(1, "%s was called %s", name, started ? "after MPI_Finalize" : "before MPI_Init");
}

void Call::refuse_buffer(const char* name, const void* buffer, int count, std::uint64_t bytes) {
  if (count < 0) {
    hal::abort_job(1, "%s: count is %d, which is negative", name, count);
  }
  if (is_no_address(buffer)) {
    hal::abort_job(1, "%s: the buffer is %s, and count is %d", name,
                   buffer == nullptr ? "a null pointer" : "MPI_IN_PLACE where that is not allowed",
                   count);
  }
  hal::abort_job(1, "%s: a message of %llu bytes is past the limit of %u", name,
                 static_cast<unsigned long long>(bytes), msg::most_message_bytes);
}

}  // namespace toroid::mpi
