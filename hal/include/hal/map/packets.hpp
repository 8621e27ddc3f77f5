// What the DMA engine reads from memory and what crosses a link.
#pragma once

#include <array>

#include "hal/map/schema.hpp"

namespace toroid::hal {

namespace size {
inline constexpr Constant ports{"ports", 6, "Links each way: +x, -x, +y, -y, +z, -z"};
inline constexpr Constant channels{"channels", 4, "Virtual channels on a link"};
inline constexpr Constant slots{"slots", 4, "Packets that a router queue holds; one token each"};
inline constexpr Constant lanes{
    "lanes", 16, "Router injection queues; the upper half feeds the priority channel"};
inline constexpr Constant beat_bytes{"beat_bytes", 16, "What a link carries in a tick"};
inline constexpr Constant packet_bytes{"packet_bytes", 256,
                                       "The longest packet, and a slot of a reception FIFO"};
inline constexpr Constant payload_bytes{"payload_bytes", 240, "The most payload in a packet"};
inline constexpr Constant descriptor_bytes{"descriptor_bytes", 32, "A slot of an injection FIFO"};
inline constexpr Constant groups{"groups", 4, "DMA groups, one for each core"};
inline constexpr Constant injection_fifos{"injection_fifos", 32, "Injection FIFOs in a group"};
inline constexpr Constant reception_fifos{"reception_fifos", 8, "Reception FIFOs in a group"};
inline constexpr Constant counters{"counters", 64, "Counters of each kind in a group"};
inline constexpr Constant detour_nodes{"detour_nodes", 8192, "Nodes in a router's next-hop table"};
inline constexpr std::array all{ports,       channels,        slots,           lanes,
                                beat_bytes,  packet_bytes,    payload_bytes,   descriptor_bytes,
                                groups,      injection_fifos, reception_fifos, counters,
                                detour_nodes};
}  // namespace size

namespace kind {
inline constexpr Constant test{"test", 0, "Dropped on arrival; for synthetic traffic"};
inline constexpr Constant fifo{"fifo", 1, "Stored whole in the reception FIFO `target`"};
inline constexpr Constant put{"put", 2, "Stored at `offset` in the reception counter `target`"};
inline constexpr Constant get{"get", 3, "Carries descriptors for the injection FIFO `target`"};
inline constexpr std::array all{test, fifo, put, get};
inline constexpr Enumeration type{"kind", 2, all, "What the receiving DMA does with a packet"};
}  // namespace kind

namespace channel {
inline constexpr Constant adaptive_a{"adaptive_a", 0, "Any shortest path"};
inline constexpr Constant adaptive_b{"adaptive_b", 1, "Any shortest path"};
inline constexpr Constant escape{"escape", 2, "X, then Y, then Z, under the bubble rule"};
inline constexpr Constant priority{"priority", 3, "As `escape`, and served first"};
inline constexpr std::array all{adaptive_a, adaptive_b, escape, priority};
inline constexpr Enumeration type{"channel", 2, all, "The virtual channels"};
}  // namespace channel

namespace header {
inline constexpr Field x{"x", 0, 24, 8, "Destination"};
inline constexpr Field y{"y", 0, 16, 8, "Destination"};
inline constexpr Field z{"z", 0, 8, 8, "Destination"};
inline constexpr Field hints{
    "hints", 0, 2, 6,
    "Bit n asks for direction n. With neither bit of an axis, or on a mesh, the router picks"};
inline constexpr Field deposit{"deposit", 0, 1, 1, "Leave a copy at each node along one axis"};
inline constexpr Field adaptive{"adaptive", 0, 0, 1,
                                "May take the adaptive channels; ignored on the priority channel"};
inline constexpr Field kind{"kind", 1, 30, 2, "See `kind`"};
inline constexpr Field channel{"channel", 1, 28, 2, "Set by each link"};
inline constexpr Field serial{"serial", 1, 24, 4, "Link sequence number, set by each link"};
inline constexpr Field target{"target", 1, 16, 8, "A FIFO or counter, numbered across the groups"};
inline constexpr Field bytes{"bytes", 1, 8, 8, "Payload length, set by the DMA"};
inline constexpr Field check{"check", 1, 0, 8, "CRC-8 of the 56 bits before it, set by each link"};
inline constexpr Field key{"key", 2, 16, 16, "Put: must equal the counter's key. FIFO: software's"};
inline constexpr Field offset_high{"offset_high", 2, 0, 16, "Put: see below. FIFO: software's"};
inline constexpr Field offset_low{
    "offset_low", 3, 0, 32,
    "Put: offset from the counter's base. FIFO: software's. Grows by 240 in each later packet"};
inline constexpr std::array all{x,        y,     z,       hints,       deposit,
                                adaptive, kind,  channel, serial,      target,
                                bytes,    check, key,     offset_high, offset_low};
inline constexpr Record record{"header", 4, all, "The first beat of a packet"};
}  // namespace header

namespace transfer {
inline constexpr Field key{"key", 0, 16, 16, "Must equal the injection counter's key"};
inline constexpr Field source_high{"source_high", 0, 0, 16, "See below"};
inline constexpr Field source_low{"source_low", 1, 0, 32,
                                  "Offset from the counter's base; with base 0, a bus address"};
inline constexpr Field length{"length", 2, 0, 32, "Bytes to send; 0 sends one empty packet"};
inline constexpr Field local_copy{"local_copy", 3, 8, 1, "Deliver to this node, over no link"};
inline constexpr Field counter{"counter", 3, 0, 8, "Injection counter, numbered across the groups"};
inline constexpr std::array all{key, source_high, source_low, length, local_copy, counter};
inline constexpr Record record{"transfer", 4, all,
                               "The second half of a descriptor; the first is a `header`"};
}  // namespace transfer

namespace trailer {
inline constexpr Field crc_high{"crc_high", 0, 0, 32, "CRC-64 (x^64 + x^4 + x^3 + x + 1)"};
inline constexpr Field crc_low{"crc_low", 1, 0, 32, "of the beats before the trailer"};
inline constexpr std::array all{crc_high, crc_low};
inline constexpr Record record{"trailer", 4, all, "The last beat of a packet"};
}  // namespace trailer

namespace credit {
inline constexpr Field freed{"freed", 0, 16, 16, "Slots freed so far, 4 bits for each channel"};
inline constexpr Field received{"received", 0, 8, 4, "Packets received so far"};
inline constexpr Field check{"check", 0, 0, 8, "CRC-8 of the 24 bits before it"};
inline constexpr std::array all{freed, received, check};
inline constexpr Record record{"credit", 1, all,
                               "A link's side band: running totals that go back to the sender"};
}  // namespace credit

}  // namespace toroid::hal
