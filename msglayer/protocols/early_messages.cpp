#include "protocols/early_messages.hpp"

#include <algorithm>

namespace toroid::msg {

EarlyMessages::EarlyMessages(Engine& engine) : engine_{engine} {
  replay_.done = completion_of<&EarlyMessages::replay>(*this);
  engine.set_every_handler(handler_);
}

void EarlyMessages::set_handler(Dispatch dispatch, const Handler& handler) {
  if (first_for(dispatch) == nullptr) {
    engine_.set_handler(dispatch, handler);
    return;
  }
  auto& successor = engine_.pool().make<Successor>();
  successor = {nullptr, dispatch, &handler};
  successors_.push_back(successor);
  schedule_replay();
}

EarlyMessages::Kept* EarlyMessages::first_for(Dispatch dispatch) const {
  return kept_.find([&](const Kept& each) { return each.envelope.dispatch == dispatch; });
}

void EarlyMessages::schedule_replay() {
  if (!std::exchange(replay_is_due_, true)) {
    engine_.finish(replay_);
  }
}

void EarlyMessages::replay() {
  replay_is_due_ = false;
  for (Successor* next = successors_.take_all(); next != nullptr;) {
    Successor& successor = *std::exchange(next, next->next);
    if (replay_to(successor)) {
      engine_.set_handler(successor.dispatch, *successor.handler);
      engine_.pool().discard(successor);
    } else {
      successors_.push_back(successor);
    }
  }
}

bool EarlyMessages::replay_to(const Successor& successor) {
  const Handler& handler = *successor.handler;
  while (Kept* const kept = first_for(successor.dispatch)) {
    if (kept->form == Form::eager_arriving) {
      return false;
    }
    kept_.take([&](const Kept& each) { return &each == kept; });
    const Envelope& envelope = kept->envelope;
    if (kept->form == Form::offer) {
      handler.on_offer(handler.context, envelope, kept->offer);
    } else if (kept->form == Form::short_message) {
      handler.on_short(handler.context, envelope, static_cast<const std::byte*>(kept->data));
    } else {
      const EagerReceive& receive = handler.on_eager(handler.context, envelope);
      hal::copy(receive.buffer, kept->data, std::min(envelope.bytes, receive.capacity));
      receive.done();
    }
    if (kept->data != nullptr) {
      engine_.pool().give(kept->data, envelope.bytes);
    }
    engine_.pool().discard(*kept);
  }
  return true;
}

EarlyMessages::Kept& EarlyMessages::keep(const Envelope& envelope, Form form) {
  auto& kept = engine_.pool().make<Kept>();
  hal::copy(kept.info.data(), envelope.info, envelope.info_bytes);
  kept.keeper = this;
  kept.form = form;
  kept.envelope = envelope;
  kept.envelope.info = kept.info.data();
  kept.data = form == Form::offer ? nullptr : engine_.pool().take(envelope.bytes);
  kept_.push_back(kept);
  return kept;
}

void EarlyMessages::Kept::arrived() {
  form = Form::eager_whole;
  keeper->schedule_replay();
}

void EarlyMessages::on_short(void* context, const Envelope& envelope, const std::byte* data) {
  hal::copy(static_cast<EarlyMessages*>(context)->keep(envelope, Form::short_message).data, data,
            envelope.bytes);
}

EagerReceive& EarlyMessages::on_eager(void* context, const Envelope& envelope) {
  Kept& kept = static_cast<EarlyMessages*>(context)->keep(envelope, Form::eager_arriving);
  return kept.eager.into(kept.data, envelope.bytes, completion_of<&Kept::arrived>(kept));
}

void EarlyMessages::on_offer(void* context, const Envelope& envelope, const Offer& offer) {
  static_cast<EarlyMessages*>(context)->keep(envelope, Form::offer).offer = offer;
}

}  // namespace toroid::msg
