// Moves a message in pieces, so that packing, the network and unpacking overlap, and neither side
// holds more than a few pieces.
//
// A sender that must pack offers an empty message that announces the length. Once that is taken, it
// offers each piece under a label of the mailbox's own. A receiver that must unpack fetches pieces
// of whichever kind of offer it was made.
#pragma once

#include "tagged/mailbox.hpp"

namespace toroid::msg {

struct Announcement {
  WireLabel label;
  hal::WireLong bytes;
};

/// The mailbox has filled in each of these transfers.
void send_in_pieces(Mailbox& mailbox, Transfer& whole, Packer& packer, std::size_t bytes,
                    SendMode mode);
void receive_in_pieces(Mailbox& mailbox, Transfer& whole, const Unexpected& offered);

}  // namespace toroid::msg
