// The state of MPI on a rank, and the checks that each call makes of its arguments.
#pragma once

#include <mpi.h>

#include <array>

#include "collectives/collective.hpp"
#include "mpi/datatypes.hpp"
#include "stack.hpp"

/// What an MPI_Request points to.
struct MPI_Request_object {  // NOLINT(readability-identifier-naming): named in mpi.h.
  toroid::msg::Transfer transfer;
};

namespace toroid::mpi {

static_assert(MPI_ANY_SOURCE == msg::Label::any && MPI_ANY_TAG == msg::Label::any);

struct Communicator {
  msg::Group group;
  msg::Context context;  ///< Its collectives use the next one.
  msg::Team team{*msg::Stack::current(), group, context + 1};
};

struct Library {
  std::array<Communicator, 2> communicators;
  bool finalized;
  std::uint32_t orphans;  ///< Sends that were freed and have not finished.
};

/// One MPI call in progress. A bad argument ends the job, with the call's and the argument's names.
class Call {
 public:
  [[gnu::always_inline]] explicit Call(const char* name)
      : name_{name}, stack_{msg::Stack::current()} {
    if (stack_ == nullptr || stack_->mpi == nullptr || stack_->mpi->finalized) [[unlikely]] {
      refuse_outside_session(name);
    }
  }

  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] msg::Engine& engine() const { return stack_->engine; }
  [[nodiscard]] msg::Mailbox& mailbox() const { return stack_->mailbox; }
  [[nodiscard]] Library& library() const { return *stack_->mpi; }

  [[nodiscard]] Communicator& communicator(MPI_Comm handle) const {
    const unsigned index = static_cast<unsigned>(handle) - MPI_COMM_WORLD;
    require(index < library().communicators.size(), "comm", handle, "a communicator");
    return library().communicators[index];
  }

  [[nodiscard]] const Datatype& datatype(MPI_Datatype handle) const {
    require(datatype_index(handle) < datatypes.size(), "datatype", handle, "a datatype");
    return datatypes[datatype_index(handle)];
  }

  /// The length of a message.
  [[nodiscard, gnu::always_inline]] std::uint32_t bytes(const void* buffer, int count,
                                                        MPI_Datatype type) const {
    const std::uint64_t total = std::uint64_t{static_cast<unsigned>(count)} * datatype(type).extent;
    if (total > msg::most_message_bytes || (is_no_address(buffer) && count != 0)) [[unlikely]] {
      refuse_buffer(name_, buffer, count, total);
    }
    return static_cast<std::uint32_t>(total);
  }

  [[nodiscard]] std::uint32_t member(const Communicator& comm, const char* argument,
                                     int rank) const {
    if (static_cast<unsigned>(rank) >= comm.group.size) [[unlikely]] {
      hal::abort_job(1, "%s: %s is %d, and the communicator has ranks 0 to %u", name_, argument,
                     rank, comm.group.size - 1);
    }
    return static_cast<std::uint32_t>(rank);
  }

  void require(bool holds, const char* argument, int value, const char* expected) const {
    if (!holds) [[unlikely]] {
      hal::abort_job(1, "%s: %s is %d, which is not %s", name_, argument, value, expected);
    }
  }

  /// An argument through which the call reads or writes.
  template <typename Value>
  [[nodiscard]] Value& at(Value* pointer, const char* argument) const {
    if (pointer == nullptr) [[unlikely]] {
      hal::abort_job(1, "%s: %s is a null pointer", name_, argument);
    }
    return *pointer;
  }

  [[noreturn]] void refuse_truncation(std::int32_t source, std::size_t bytes,
                                      std::size_t capacity) const {
    hal::abort_job(1, "%s: message truncated: rank %d sent %zu bytes, and the buffer holds %zu",
                   name_, source, bytes, capacity);
  }

  /// What to tell the kernel while `transfer` is unfinished.
  [[nodiscard]] hal::Waiting waiting_for(const msg::Transfer& transfer) const {
    return transfer.waiting(name_);
  }

  void wait(const msg::Transfer& transfer) const {
    engine().wait_until([&] { return transfer.finished; }, [&] { return waiting_for(transfer); });
  }

  /// Reports a finished transfer.
  void conclude(const msg::Transfer& transfer, MPI_Status* status) const {
    if (!transfer.is_receive) {
      fill(status, no_message, 0);
    } else if (transfer.bytes <= transfer.capacity) {
      fill(status, transfer.label, transfer.bytes);
    } else {
      refuse_truncation(transfer.label.source, transfer.bytes, transfer.capacity);
    }
  }

  static constexpr msg::Label no_message{0, MPI_ANY_SOURCE, MPI_ANY_TAG};

  static void fill(MPI_Status* status, const msg::Label& label, std::size_t bytes) {
    if (status != MPI_STATUS_IGNORE) {
      *status = {label.source, label.tag, MPI_SUCCESS, static_cast<unsigned>(bytes)};
    }
  }

 private:
  /// Null, or MPI_IN_PLACE.
  static bool is_no_address(const void* buffer) {
    return reinterpret_cast<std::uintptr_t>(buffer) <= 1;
  }

  [[noreturn]] static void refuse_outside_session(const char* name);
  [[noreturn]] static void refuse_buffer(const char* name, const void* buffer, int count,
                                         std::uint64_t bytes);

  hal::InterruptMask mask_;
  const char* name_;
  msg::Stack* stack_;
};

/// MPI_Barrier, under the name of the call that needs it.
void barrier(const char* name, MPI_Comm comm);

}  // namespace toroid::mpi
