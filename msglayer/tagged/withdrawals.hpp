// Takes back a message that has been sent and not yet received. The receiver swallows it, so the
// send itself finishes as it always would, whatever its protocol.
#pragma once

#include "tagged/mailbox.hpp"

namespace toroid::msg {

struct Withdrawal {
  Completion done;
  bool succeeded;
};

class Withdrawals {
 public:
  explicit Withdrawals(Mailbox& mailbox);

  /// The caller sets `withdrawal.done`, which is called when the receiver has answered.
  void start(Withdrawal& withdrawal, const Transfer& sent);

 private:
  static void on_notice(void* context, const Envelope& envelope, const std::byte* data);

  Mailbox& mailbox_;
  Handler handler_{on_notice, nullptr, nullptr, this};
};

}  // namespace toroid::msg
