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
    comm = static_cast<Communicator*>(library().communicators.find(comm_handle));
    type = static_cast<const Datatype*>(library().datatypes.find(type_handle));
    if (!all(comm != nullptr, type != nullptr)) [[unlikely]] {
      return false;
    }
    length_ = std::uint64_t{static_cast<unsigned>(count)} * type->plain_size;
    bytes = static_cast<std::uint32_t>(length_);
    return true;
  }

  /// Whether the data are one run of bytes at `buffer`, short enough for one message.
  [[nodiscard]] bool is_plain(const void* buffer) const {
    return all(length_ <= msg::most_message_bytes, !all(!is_address(buffer), bytes != 0));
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
