// What crosses the cut between a node and its cores when part of the machine is real.
// docs/link-protocol.md gives the rules.
#pragma once

#include <array>

#include "hal/map/schema.hpp"

namespace toroid::hal {

namespace cut {
inline constexpr Constant version{"cut_version", 1, "Of the link protocol"};
inline constexpr Constant flag{"cut_flag", 0x7e, "The byte before and after each frame"};
inline constexpr Constant escape{"cut_escape", 0x7d, "The next byte has bit 5 inverted"};
inline constexpr Constant window{"cut_window", 8, "Messages that may await acknowledgement"};
inline constexpr Constant data_bytes{"cut_data_bytes", 256, "The most data in a message"};
inline constexpr std::array all{version, flag, escape, window, data_bytes};
}  // namespace cut

namespace frame_kind {
inline constexpr Constant hello{"hello", 1, "The host starts a session"};
inline constexpr Constant welcome{"welcome", 2, "The device's answer to `hello`"};
inline constexpr Constant data{"data", 3, "Carries one message"};
inline constexpr Constant status{"status", 4, "Carries only its two numbers"};
inline constexpr Constant reject{"reject", 5, "Asks for all that is not acknowledged again"};
inline constexpr Constant poll{"poll", 6, "The host asks for any frame in return"};
inline constexpr Constant unbound{"unbound", 7, "The answer to `poll` from outside a session"};
inline constexpr std::array all{hello, welcome, data, status, reject, poll, unbound};
inline constexpr Enumeration type{"frame_kind", 8, all, "The first byte of a link frame"};
}  // namespace frame_kind

namespace message {
inline constexpr Field type{"what", 0, 26, 6, "See `message_type`"};
inline constexpr Field core{"core", 0, 24, 2, "A core or DMA group; only with a network board"};
inline constexpr Field node{"node", 0, 16, 8, "A node of the board; only with a network board"};
inline constexpr Field address_high{"address_high", 0, 0, 16, "See `message_type`"};
inline constexpr Field address_low{"address_low", 1, 0, 32, "See `message_type`"};
inline constexpr Field value{"value", 2, 0, 32, "See `message_type`"};
inline constexpr std::array all{type, core, node, address_high, address_low, value};
inline constexpr Record record{"message", 3, all, "The start of a link message. Its data follow"};
}  // namespace message

namespace message_type {
inline constexpr Constant identify{
    "identify", 0,
    "The host's first message. To a network board, the value has a bit for each core in use"};
inline constexpr Constant identity{
    "identity", 1, "The value is an `identity`. A network board's address is word 1 of `straps`"};
inline constexpr Constant write_register{"write_register", 2,
                                         "Address, and the value or a window's line. No answer"};
inline constexpr Constant read_register{"read_register", 3, "Address"};
inline constexpr Constant register_value{"register_value", 4,
                                         "The answer: the value, or a window's line"};
inline constexpr Constant write_memory{"write_memory", 5, "Address and data. No answer"};
inline constexpr Constant read_memory{"read_memory", 6, "Address; the value is the length"};
inline constexpr Constant memory_data{"memory_data", 7, "The answer, in the data"};
inline constexpr Constant signal{"signal", 8, "The value is a `core_lines`"};
inline constexpr Constant personality{"personality", 9,
                                      "The bytes of `hal::Personality` at the address, for a core"};
inline constexpr Constant start{"start", 10, "The data are a core's arguments, each ended by 0"};
inline constexpr Constant declare{"declare", 11, "DMA may reach value bytes from the address"};
inline constexpr Constant withdraw{"withdraw", 12, "Undoes one `declare` with the same numbers"};
inline constexpr Constant sleep{
    "sleep", 13,
    "The core waits for an event. Data, value and address: the call, peer, and cause and tag"};
inline constexpr Constant print{"print", 14, "The data go to the rank's standard error"};
inline constexpr Constant exit{"exit", 15, "The rank has ended; the value is its status"};
inline constexpr Constant cause{"cause", 16, "The data are more of the text for `abort`"};
inline constexpr Constant abort{"abort", 17, "Ends the job; the value is its status"};
inline constexpr std::array all{
    identify,    identity,    write_register, read_register, register_value, write_memory,
    read_memory, memory_data, signal,         personality,   start,          declare,
    withdraw,    sleep,       print,          exit,          cause,          abort};
inline constexpr Enumeration type{"message_type", 6, all, "What a link message asks or says"};
}  // namespace message_type

namespace identity {
inline constexpr Field network{"network", 0, 31, 1,
                               "1 for a network board, whose other bits are 0"};
inline constexpr Field used{"used", 0, 30, 1, "The core was started in an earlier session"};
inline constexpr Field big_endian{"big_endian", 0, 24, 1, "The core's byte order"};
inline constexpr Field pointer_bytes{"pointer_bytes", 0, 16, 8, "The size of its pointers"};
inline constexpr Field personality_bytes{"personality_bytes", 0, 0, 16,
                                         "The size of its `hal::Personality`"};
inline constexpr std::array all{network, used, big_endian, pointer_bytes, personality_bytes};
inline constexpr Record record{"identity", 1, all, "What is on the far end of a link"};
}  // namespace identity

namespace core_lines {
inline constexpr Field machine_check{"machine_check", 0, 8, 1, "A level"};
inline constexpr Field interrupts{"interrupts", 0, 4, 4, "A level for each group"};
inline constexpr Field events{"events", 0, 0, 4, "Groups that have had one since the last signal"};
inline constexpr std::array all{machine_check, interrupts, events};
inline constexpr Record record{
    "core_lines", 1, all, "A node's lines to its cores. To a single core, its own are group 0"};
}  // namespace core_lines

}  // namespace toroid::hal
