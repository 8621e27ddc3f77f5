// The receiving side of Send, Multicast and Manytomany, whichever protocol brought the message.
#pragma once

#include "dcmf/messager.hpp"
#include "protocols/rendezvous.hpp"

namespace toroid::dcmf {

/// A message that has a place to go.
struct Reception : Request {
  void* buffer;
  std::uint32_t capacity;
  msg::Rank source;
  bool confirms;
  bool is_rendezvous;
  union {
    msg::EagerReceive eager;
    msg::Get get;
  };

  /// `storage` is what a receive callback returned.
  static Reception& in(DCMF_Request_t* storage, Messager& messager, const msg::Envelope& envelope,
                       void* buffer, std::size_t capacity, const DCMF_Callback_t& callback);

  void finish();
};

/// The base of a registration that receives.
struct Receiver : Registration {
  /// Asks the program where a message goes.
  Reception& (*place)(const Receiver& receiver, const msg::Envelope& envelope);
  msg::Dispatch dispatch;
  msg::Handler handler;

  /// Takes `count` dispatch numbers, and handles the first by calling `place`.
  void listen(unsigned count);
};

[[nodiscard]] inline unsigned quads_in(const msg::Envelope& envelope) {
  return envelope.info_bytes / static_cast<unsigned>(sizeof(DCQuad));
}

}  // namespace toroid::dcmf
