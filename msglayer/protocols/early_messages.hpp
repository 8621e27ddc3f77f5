// A rank may send for a handler that its peer has yet to set. Such messages wait here, out of the
// reception FIFO so that they hold up no others, and reach the handler in order once it is set.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

class EarlyMessages {
 public:
  explicit EarlyMessages(Engine& engine);

  /// As Engine::set_handler. Any messages that came early are handled in `advance`, never here.
  void set_handler(Dispatch dispatch, const Handler& handler);

 private:
  enum class Form : std::uint8_t { short_message, eager_arriving, eager_whole, offer };

  struct Kept {
    Kept* next;
    EarlyMessages* keeper;
    Form form;
    Envelope envelope;
    void* data;
    EagerReceive eager;
    Offer offer;
    alignas(hal::size::beat_bytes.value) std::array<std::byte, most_info_bytes> info;

    void arrived();
  };

  /// A handler that takes over when the messages kept for it have been replayed.
  struct Successor {
    Successor* next;
    Dispatch dispatch;
    const Handler* handler;
  };

  Kept& keep(const Envelope& envelope, Form form);
  [[nodiscard]] Kept* first_for(Dispatch dispatch) const;
  void schedule_replay();
  void replay();
  bool replay_to(const Successor& successor);

  static void on_short(void* context, const Envelope& envelope, const std::byte* data);
  static EagerReceive& on_eager(void* context, const Envelope& envelope);
  static void on_offer(void* context, const Envelope& envelope, const Offer& offer);

  Engine& engine_;
  Chain<Kept> kept_;
  Chain<Successor> successors_;
  Operation replay_{};
  bool replay_is_due_ = false;
  Handler handler_{on_short, on_eager, on_offer, this};
};

}  // namespace toroid::msg
