#include "tagged/withdrawals.hpp"

#include "protocols/notice.hpp"

namespace toroid::msg {
namespace {

enum class Step : std::uint32_t { asked, refused, granted };

struct Notice {
  WireLabel message;
  hal::WirePointer withdrawal;
  hal::WireWord step;
};

struct Sink {
  Transfer transfer;
  BlockPool* pool;

  void discard() { pool->discard(*this); }
};

void swallow(Mailbox& mailbox, Unexpected& message) {
  Sink& sink = mailbox.engine().pool().make<Sink>();
  sink.pool = &mailbox.engine().pool();
  sink.transfer.done = completion_of<&Sink::discard>(sink);
  mailbox.receive(sink.transfer, message, nullptr, 0, nullptr);
  if (sink.transfer.finished) {
    sink.discard();
  }
}

void send(Engine& engine, Rank to, Notice notice, Step step) {
  notice.step = static_cast<std::uint32_t>(step);
  send_notice(engine, engine.peer(to), Dispatch::withdrawal, &notice, sizeof notice);
}

}  // namespace

Withdrawals::Withdrawals(Mailbox& mailbox) : mailbox_{mailbox} {
  mailbox.engine().set_handler(Dispatch::withdrawal, handler_);
}

void Withdrawals::start(Withdrawal& withdrawal, const Transfer& sent) {
  send(mailbox_.engine(), sent.receiver,
       {{sent.label, sent.serial}, hal::WirePointer{&withdrawal}, 0}, Step::asked);
}

void Withdrawals::on_notice(void* context, const Envelope& envelope, const std::byte* /*data*/) {
  Mailbox& mailbox = static_cast<Withdrawals*>(context)->mailbox_;
  const auto& notice = *static_cast<const Notice*>(envelope.info);
  const auto step = static_cast<Step>(notice.step.get());
  if (step != Step::asked) {
    auto& withdrawal = *notice.withdrawal.as<Withdrawal>();
    withdrawal.succeeded = step == Step::granted;
    withdrawal.done();
    return;
  }
  Unexpected* const message =
      mailbox.set_aside(notice.message.label(), envelope.source, notice.message.serial.get());
  if (message != nullptr) {
    swallow(mailbox, *message);
  }
  send(mailbox.engine(), envelope.source, notice,
       message != nullptr ? Step::granted : Step::refused);
}

}  // namespace toroid::msg
