// The fast way into a call that messages wait on. It only recognises ordinary arguments: for
// anything else the call starts again as a Call, which does the work or names the fault.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

class QuickCall {
 public:
  [[nodiscard]] bool in_session() const { return stack_ != nullptr && stack_->mpi != nullptr; }

  [[nodiscard]] msg::Engine& engine() const { return stack_->engine; }
  [[nodiscard]] msg::Mailbox& mailbox() const { return stack_->mailbox; }
  [[nodiscard]] Library& library() const { return *stack_->mpi; }

  /// Sets `comm`.
  [[nodiscard]] bool finds(MPI_Comm handle) {
    return in_session() &&
           (comm = static_cast<Communicator*>(library().communicators.find(handle))) != nullptr;
  }

  /// Sets `comm`, `type` and `bytes`. Tests are joined with & because each branch costs time.
  [[nodiscard, gnu::always_inline]] bool finds(MPI_Comm comm_handle, MPI_Datatype type_handle,
                                               int count) {
    if (!in_session()) [[unlikely]] {
      return false;
    }
    const std::uint32_t comm_place = as_count(comm_handle) - MPI_COMM_NULL;
    const std::uint32_t type_place = as_count(type_handle) - MPI_DATATYPE_NULL;
    if ((comm_place | type_place) < sure_places) [[likely]] {
      comm = static_cast<Communicator*>(library().communicators.at(comm_place));
      type = static_cast<const Datatype*>(library().datatypes.at(type_place));
    } else {
      comm = static_cast<Communicator*>(library().communicators.find(comm_handle));
      type = static_cast<const Datatype*>(library().datatypes.find(type_handle));
    }
    if (!all(comm != nullptr, type != nullptr)) [[unlikely]] {
      return false;
    }
    length_ = std::uint64_t{static_cast<unsigned>(count)} * type->plain_size;
    bytes = static_cast<std::uint32_t>(length_);
    return true;
  }

  /// Whether the data are one run of bytes at `buffer`, short enough for one message.
  /// No number in `not_negative` may be negative, either. Every test is of a sign, so that they
  /// share a branch.
  [[nodiscard, gnu::always_inline]] bool is_plain(const void* buffer, auto... not_negative) const {
    static_assert(msg::most_message_bytes == INT32_MAX);
    const auto length = static_cast<std::intptr_t>(static_cast<std::int32_t>(bytes));
    // Negative if it is null or MPI_IN_PLACE.
    const auto address =
        static_cast<std::intptr_t>(reinterpret_cast<std::uintptr_t>(buffer) / 2) - 1;
    const std::intptr_t signs =
        ((length |
          (address & static_cast<std::intptr_t>(0 - static_cast<std::uintptr_t>(length)))) |
         ... | not_negative);
    return hal::all_zero(hal::high_word(length_), signs < 0);
  }

  /// For a collective on `comm`. Returns the call's result.
  [[gnu::always_inline]] int wait(const char* name, const msg::Collective& collective) const {
    engine().wait_until([&] { return collective.finished(); },
                        [&] { return collective.waiting(name); });
    return collective.overrun() == nullptr ? MPI_SUCCESS : refuse_overrun(name, collective);
  }

  [[nodiscard]] static bool all(auto... conditions) {
    return (static_cast<unsigned>(conditions) & ...) != 0;
  }

  Communicator* comm = nullptr;
  const Datatype* type = nullptr;
  std::uint32_t bytes = 0;

 private:
  [[gnu::cold]] int refuse_overrun(const char* name, const msg::Collective& collective) const {
    Call call{name};
    call.report_to(comm);
    call.wait(collective);
    return call.result();
  }

  hal::InterruptMask mask_;
  msg::Stack* stack_ = msg::Stack::current();
  std::uint64_t length_ = 0;
};

}  // namespace toroid::mpi
