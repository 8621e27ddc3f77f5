#include "mpi/base/call.hpp"

#include "mpi/environment/info.hpp"

namespace toroid::mpi {

Call::Call(const char* name) : name_{name}, stack_{msg::Stack::current()} {
  if (stack_ == nullptr || stack_->mpi == nullptr) [[unlikely]] {
    hal::abort_job(
        1, "%s was called %s", name,
        stack_ != nullptr && stack_->mpi_finalized ? "after MPI_Finalize" : "before MPI_Init");
  }
}

Call::~Call() = default;

void Call::refuse_value(int code, const char* argument, long long value, const char* expected) {
  fail(code, "%s: %s is %lld, which is not %s", argument, value, expected);
}

bool Call::handle_error(int code) {
  const Reporter& owner = owner_ != nullptr ? *owner_ : *library().world;
  error_ = code;
  if (owner.errors->function != nullptr) {
    int handle = owner.handle;
    owner.errors->function(&handle, &code);
  }
  return owner.errors->handle != MPI_ERRORS_ARE_FATAL;
}

void Call::refuse_handle(const Handles& table, int handle, int code, const char* argument,
                         const char* expected) {
  if (handle == table.null()) {
    fail(code, "%s: %s is the null handle, which is not %s", argument, expected);
  } else {
    fail(code, "%s: %s is %#x, which is not %s", argument, handle, expected);
  }
}

int Call::give_handle(int* to, const char* argument, Handles& table, Object* object) {
  const Ref<Object> until_issued{object};
  if (require_pointer(to, argument) && !failed()) {
    *to = object != nullptr ? table.issue(*object) : table.null();
  }
  return error_;
}

int Call::free(Object* object, int* handle, int code) {
  if (!failed() && require(!object->predefined, code, "a predefined object cannot be freed") &&
      require(object->handles != 0, code, "the handle has been freed already")) {
    object->table->withdraw(*object, *handle);
  }
  return error_;
}

Communicator& Call::communicator(MPI_Comm handle) {
  auto* const comm =
      find<Communicator>(library().communicators, handle, MPI_ERR_COMM, "comm", "a communicator");
  owner_ = comm;
  return comm != nullptr ? *comm : *library().world;
}

Communicator& Call::intracommunicator(MPI_Comm handle) {
  Communicator& comm = communicator(handle);
  return require(!comm.is_inter(), MPI_ERR_COMM, "comm is an intercommunicator") ? comm
                                                                                 : *library().world;
}

Communicator& Call::intercommunicator(MPI_Comm handle) {
  Communicator& comm = communicator(handle);
  require(comm.is_inter(), MPI_ERR_COMM, "comm is not an intercommunicator");
  return comm;
}

GroupObject& Call::group(MPI_Group handle) {
  auto* const found =
      find<GroupObject>(library().groups, handle, MPI_ERR_GROUP, "group", "a group");
  return found != nullptr ? *found : *library().world->local;
}

Info* Call::hints(MPI_Info handle) {
  return handle != MPI_INFO_NULL
             ? find<Info>(library().infos, handle, MPI_ERR_INFO, "info", "an info object")
             : nullptr;
}

Datatype& Call::datatype(MPI_Datatype handle) {
  if (handle > MPI_DATATYPE_NULL && handle <= last_predefined_type) {
    return predefined_type(handle);
  }
  auto* const type =
      find<Datatype>(library().datatypes, handle, MPI_ERR_TYPE, "datatype", "a datatype");
  return type != nullptr ? *type : predefined_type(MPI_BYTE);
}

Data Call::data(const void* buffer, int count, MPI_Datatype handle) {
  Datatype& type = datatype(handle);
  const std::size_t items = this->count(count);
  require(type.committed, MPI_ERR_TYPE, "the datatype has not been committed");
  require(type.size == 0 || items <= PTRDIFF_MAX / type.size, MPI_ERR_COUNT, "count", count,
          "small enough for memory");
  const Data whole = Data::of(buffer, type, items);
  if (whole.bytes != 0 && !is_address(shifted(buffer, type.true_lb))) {
    fail(MPI_ERR_BUFFER, "%s: the buffer is %s, and count is %d",
         buffer == nullptr ? "a null pointer" : "MPI_IN_PLACE where that is not allowed", count);
  }
  return failed() ? Data::of(nullptr, type, 0) : whole;
}

std::uint32_t Call::member(const msg::Group& group, int rank, const char* argument, int code) {
  if (static_cast<unsigned>(rank) < group.size) [[likely]] {
    return static_cast<std::uint32_t>(rank);
  }
  fail(code, "%s: %s is %d, and the group has ranks 0 to %d", argument, rank,
       static_cast<int>(group.size) - 1);
  return 0;
}

void Call::wait(const msg::Transfer& transfer) const {
  engine().wait_until([&] { return transfer.finished; }, [&] { return transfer.waiting(name_); });
}

void Call::wait(const msg::Collective& collective) {
  engine().wait_until([&] { return collective.finished(); },
                      [&] { return collective.waiting(name_); });
  if (const msg::Transfer* const overrun = collective.overrun()) {
    refuse_truncation(*overrun);
  }
}

void Call::refuse_truncation(const msg::Transfer& receive) {
  fail(MPI_ERR_TRUNCATE, "%s: message truncated: rank %d sent %zu bytes, and the buffer holds %zu",
       receive.label.source, receive.bytes, receive.capacity);
}

void Call::wait_for_count(const std::uint32_t& count, std::uint32_t most) const {
  engine().wait_until([&] { return count <= most; }, [&] { return hal::Waiting{name_}; });
}

}  // namespace toroid::mpi
