// One MPI call in progress, and the checks that it makes of its arguments.
//
// The first check that fails goes to the error handler. If that returns, each check still gives
// back something harmless, so a call checks everything, then asks `failed()` once before it acts.
#pragma once

#include "mpi/base/library.hpp"
#include "mpi/groups/communicator.hpp"
#include "mpi/types/data.hpp"

namespace toroid::mpi {

struct Info;

/// Neither null nor MPI_IN_PLACE.
[[nodiscard]] inline bool is_address(const void* buffer) {
  return reinterpret_cast<std::uintptr_t>(buffer) > 1;
}

class Call {
 public:
  explicit Call(const char* name);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] msg::Stack& stack() const { return *stack_; }
  [[nodiscard]] msg::Engine& engine() const { return stack_->engine; }
  [[nodiscard]] msg::Mailbox& mailbox() const { return stack_->mailbox; }
  [[nodiscard]] Library& library() const { return *stack_->mpi; }

  [[nodiscard]] bool failed() const { return error_ != MPI_SUCCESS; }
  [[nodiscard]] int result() const { return error_; }

  /// Whose error handler hears of later failures. At first it is the world's.
  void report_to(Reporter* owner) { owner_ = owner; }

  /// `format` starts with a %s for the call's name. Returns the call's result.
  template <typename... Values>
  [[gnu::cold, gnu::noinline]] int fail(int code, const char* format, Values... values) {
    if (!failed() && !handle_error(code)) {
      hal::abort_job(1, format, name_, values...);
    }
    return error_;
  }

  bool require(bool holds, int code, const char* argument, long long value, const char* expected) {
    if (!holds) [[unlikely]] {
      refuse_value(code, argument, value, expected);
    }
    return holds;
  }

  bool require(bool holds, int code, const char* complaint) {
    if (!holds) [[unlikely]] {
      fail(code, "%s: %s", complaint);
    }
    return holds;
  }

  /// Fails if the program's own callback did.
  void require_success(int code, const char* callback) {
    if (code != MPI_SUCCESS) {
      fail(code, "%s: %s returned %d", callback, code);
    }
  }

  bool require_pointer(const void* pointer, const char* argument) {
    if (pointer == nullptr) [[unlikely]] {
      fail(MPI_ERR_ARG, "%s: %s is a null pointer", argument);
    }
    return pointer != nullptr;
  }

  /// Stores a result unless the call has failed. Returns the call's result.
  template <typename Result, typename Value>
  int give(Result* to, const char* argument, Value value) {
    if (require_pointer(to, argument) && !failed()) {
      *to = static_cast<Result>(value);
    }
    return error_;
  }

  /// The same, for a new handle to the object.
  int give_handle(int* to, const char* argument, Handles& table, Object* object);

  /// The handle at `pointer`, or 0.
  [[nodiscard]] int handle_at(const int* pointer, const char* argument) {
    return require_pointer(pointer, argument) ? *pointer : 0;
  }

  /// Takes the program's handle back, unless the call has failed or the object is predefined.
  int free(Object* object, int* handle, int code);

  [[nodiscard]] std::size_t count(int value, const char* argument = "count") {
    return require(value >= 0, MPI_ERR_COUNT, argument, value, "0 or more")
               ? static_cast<std::size_t>(value)
               : 0;
  }

  template <typename Item>
  [[nodiscard]] std::span<Item> array(Item* items, std::size_t size, const char* argument) {
    return size != 0 && require_pointer(items, argument) ? std::span{items, size}
                                                         : std::span<Item>{};
  }

  /// Null if the handle is not one of the table's.
  template <typename Kind>
  [[nodiscard]] Kind* find(const Handles& table, int handle, int code, const char* argument,
                           const char* expected) {
    Object* const object = table.find(handle);
    if (object == nullptr) [[unlikely]] {
      refuse_handle(table, handle, code, argument, expected);
    }
    return static_cast<Kind*>(object);
  }

  /// Errors go to its handler from here on.
  Communicator& communicator(MPI_Comm handle);
  [[nodiscard]] Communicator& intracommunicator(MPI_Comm handle);
  [[nodiscard]] Communicator& intercommunicator(MPI_Comm handle);
  [[nodiscard]] GroupObject& group(MPI_Group handle);

  /// Null for MPI_INFO_NULL.
  Info* hints(MPI_Info handle);

  [[nodiscard]] Datatype& datatype(MPI_Datatype handle);

  /// A buffer of a committed type.
  [[nodiscard]] Data data(const void* buffer, int count, MPI_Datatype handle);

  /// A member of the group.
  std::uint32_t member(const msg::Group& group, int rank, const char* argument,
                       int code = MPI_ERR_RANK);

  void refuse_truncation(const msg::Transfer& receive);

  void wait(const msg::Transfer& transfer) const;
  void wait(const msg::Collective& collective);

  /// Until handlers have brought the count down to `most`.
  void wait_for_count(const std::uint32_t& count, std::uint32_t most = 0) const;

 private:
  [[gnu::cold]] void refuse_value(int code, const char* argument, long long value,
                                  const char* expected);
  [[gnu::cold]] void refuse_handle(const Handles& table, int handle, int code, const char* argument,
                                   const char* expected);

  /// False if errors are fatal.
  bool handle_error(int code);

  hal::InterruptMask mask_;
  const char* name_;
  msg::Stack* stack_;
  Reporter* owner_ = nullptr;
  int error_ = MPI_SUCCESS;
};

}  // namespace toroid::mpi
