// Start-up, progress, interrupts and critical sections.
#include "dcmf/messager.hpp"

#include "protocols/send.hpp"

namespace toroid::dcmf {

Messager::Messager(msg::Stack& started)
    : stack{started}, engine{started.engine}, regions{engine.job()}, sequencer{engine} {
  stack.early_messages.set_handler(msg::Dispatch::confirmation, sequencer.handler());
  msg::show_protocols(engine.job(), "DCMF, less any msginfo", 0);
}

Messager& Messager::start() {
  const hal::InterruptMask mask;
  msg::Stack& stack = msg::Stack::start();
  stack.dcmf = new (hal::allocate(sizeof(Messager))) Messager{stack};
  return *stack.dcmf;
}

msg::Dispatch Messager::take_dispatches(unsigned count) {
  if (next_dispatch_ + count > msg::most_handlers) {
    hal::abort_job(1, "too many DCMF protocols: there are %u handlers, and a Send takes two",
                   msg::most_handlers);
  }
  return static_cast<msg::Dispatch>(std::exchange(next_dispatch_, next_dispatch_ + count));
}

void Messager::set_interrupts(bool on) {
  if (std::exchange(interrupts, on) != on) {
    on ? stack.interrupts.request() : stack.interrupts.withdraw();
  }
}

}  // namespace toroid::dcmf

using toroid::dcmf::Messager;
namespace hal = toroid::hal;

unsigned DCMF_Messager_initialize() {
  return std::exchange(Messager::get().initialized, true) ? 0 : 1;
}

unsigned DCMF_Messager_finalize() {
  const hal::InterruptMask mask;
  Messager& messager = Messager::get();
  // A Control has no request to wait for, so one may still be queued.
  messager.engine.wait_until([&] { return !messager.engine.has_work(); },
                             [] { return hal::Waiting{"DCMF_Messager_finalize"}; });
  messager.set_interrupts(false);
  return std::exchange(messager.finalized, true) ? 0 : 1;
}

namespace {

[[gnu::noinline]] unsigned advance_masked() {
  const hal::InterruptMask mask;
  return toroid::msg::Stack::current_or_start().engine.advance();
}

}  // namespace

unsigned(DCMF_Messager_advance)() {
  static constexpr hal::Waiting note{"DCMF_Messager_advance"};
  toroid::msg::Stack* const stack = toroid::msg::Stack::current();
  const unsigned events =
      stack != nullptr && stack->engine.is_at_rest() ? stack->engine.poll() : advance_masked();
  if (events == 0) {
    hal::polled_in_vain(note);
  }
  return events;
}

unsigned DCMF_Messager_advance_expert(DCMF_Messager_advance_options /*options*/) {
  return DCMF_Messager_advance();
}

DCMF_Result DCMF_Messager_configure(DCMF_Configure_t* want, DCMF_Configure_t* got) {
  const hal::InterruptMask mask;
  Messager& messager = Messager::get();
  if (want != nullptr) {
    if (want->interrupts == DCMF_INTERRUPTS_ON && !messager.engine.is_interruptible() &&
        !messager.engine.is_at_rest()) {
      hal::abort_job(1, "DCMF_Messager_configure: interrupts cannot be turned on from a callback");
    }
    messager.set_interrupts(want->interrupts == DCMF_INTERRUPTS_ON);
  }
  if (got != nullptr) {
    *got = {DCMF_THREAD_SINGLE, messager.interrupts ? DCMF_INTERRUPTS_ON : DCMF_INTERRUPTS_OFF};
  }
  return DCMF_SUCCESS;
}

void DCMF_CriticalSection_enter(uint32_t /*lock*/) {
  const bool was_masked = hal::mask_interrupts();
  Messager& messager = Messager::get();
  if (messager.critical_depth++ == 0) {
    messager.masked_before_critical = was_masked;
  }
}

void DCMF_CriticalSection_exit(uint32_t /*lock*/) {
  Messager& messager = Messager::get();
  if (messager.critical_depth == 0) [[unlikely]] {
    hal::abort_job(1, "DCMF_CriticalSection_exit was called outside a critical section");
  }
  if (--messager.critical_depth == 0) {
    hal::restore_interrupts(messager.masked_before_critical);
    hal::take_interrupts();
  }
}

void DCMF_CriticalSection_cycle(uint32_t lock) {
  DCMF_CriticalSection_exit(lock);
  DCMF_CriticalSection_enter(lock);
}

DCMF_Result DCMF_Restart(DCMF_Request_t* request) {
  const hal::InterruptMask mask;
  auto& earlier = *reinterpret_cast<toroid::dcmf::Request*>(request);
  if (earlier.messager != &Messager::get() || earlier.launch == nullptr) {
    hal::abort_job(
        1, "DCMF_Restart: the request has not been used for an operation that can be repeated");
  }
  earlier.launch(earlier);
  return DCMF_SUCCESS;
}
