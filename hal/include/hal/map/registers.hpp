// A node's registers. Each is 32 bits wide, and is named by a block, a unit in it and a number.
#pragma once

#include <array>

#include "hal/map/schema.hpp"

namespace toroid::hal {

namespace address {
inline constexpr Field block{"block", 0, 13, 3, "See `block`"};
inline constexpr Field unit{"unit", 0, 5, 8, "Which FIFO, counter, group, queue or link"};
inline constexpr Field number{"number", 0, 2, 3, "Which register of that unit"};
inline constexpr std::array all{block, unit, number};
inline constexpr Record record{"address", 1, all, "A register's byte offset"};
}  // namespace address

[[nodiscard]] constexpr RegisterAddress register_at(std::uint32_t block, std::uint32_t unit,
                                                    std::uint32_t number) {
  return RegisterAddress{address::block.pack(block) | address::unit.pack(unit) |
                         address::number.pack(number)};
}

namespace block {
inline constexpr Constant group{"group", 0, "`group_register`, for each DMA group"};
inline constexpr Constant injection_fifo{"injection_fifo", 1, "`fifo_register`"};
inline constexpr Constant reception_fifo{"reception_fifo", 2, "`fifo_register`"};
inline constexpr Constant injection_counter{"injection_counter", 3, "`counter_register`"};
inline constexpr Constant reception_counter{"reception_counter", 4, "`counter_register`"};
inline constexpr Constant node{"node", 5, "`node_register`"};
inline constexpr Constant tree{"tree", 6, "`tree_register`, for each `tree_unit`"};
inline constexpr Constant window{"window", 7, "A line of the tree, for each `tree_unit`"};
inline constexpr std::array all{
    group, injection_fifo, reception_fifo, injection_counter, reception_counter,
    node,  tree,           window};
inline constexpr Enumeration type{"block", 3, all, "The blocks, and the registers of their units"};
}  // namespace block

namespace group_register {
inline constexpr Constant interrupt_enable{"interrupt_enable", 0,
                                           "1: a pending event raises the group's interrupt"};
inline constexpr Constant event_pending{
    "event_pending", 1,
    "Set when a descriptor retires, a FIFO packet lands or a counter reaches 0. Write to clear"};
inline constexpr std::array all{interrupt_enable, event_pending};
inline constexpr Enumeration type{"group_register", 3, all, "Registers of a DMA group"};
}  // namespace group_register

namespace fifo_register {
inline constexpr Constant base_low{"base_low", 0, "Bus address of the ring, bits 31 to 0"};
inline constexpr Constant base_high{"base_high", 1, "Bits 47 to 32"};
inline constexpr Constant control{"control", 2, "A `fifo_control`. Writing it empties the ring"};
inline constexpr Constant head{
    "head", 3, "Slots finished with, modulo 65,536. Software writes it for a reception FIFO"};
inline constexpr Constant tail{
    "tail", 4, "Slots filled, modulo 65,536. Writing it for an injection FIFO is the doorbell"};
inline constexpr std::array all{base_low, base_high, control, head, tail};
inline constexpr Enumeration type{"fifo_register", 3, all, "Registers of a FIFO"};
}  // namespace fifo_register

namespace fifo_control {
inline constexpr Field start{"start", 0, 16, 16, "First value of head and tail"};
inline constexpr Field lane{"lane", 0, 8, 4, "The router injection queue that this FIFO feeds"};
inline constexpr Field log2_slots{"log2_slots", 0, 4, 4, "Size of the ring"};
inline constexpr Field enable{"enable", 0, 0, 1, "Until this is set, packets for the FIFO wait"};
inline constexpr std::array all{start, lane, log2_slots, enable};
inline constexpr Record record{"fifo_control", 1, all, "How a FIFO is set up"};
}  // namespace fifo_control

namespace counter_register {
inline constexpr Constant base_low{"base_low", 0, "Bus address of the window, bits 31 to 0"};
inline constexpr Constant base_high{"base_high", 1, "A `counter_base`"};
inline constexpr Constant bound_low{"bound_low", 2, "Length of the window, bits 31 to 0"};
inline constexpr Constant bound_high{"bound_high", 3, "Bits 47 to 32"};
inline constexpr Constant value{
    "value", 4, "Falls by each byte moved. Writing it opens the window and clears its zero bit"};
inline constexpr Constant close{"close", 5, "Writing it shuts the window and clears its zero bit"};
inline constexpr Constant zeroes{
    "zeroes", 6, "Which of the 32 counters aligned round this one have reached 0. Read only"};
inline constexpr std::array all{base_low, base_high, bound_low, bound_high, value, close, zeroes};
inline constexpr Enumeration type{"counter_register", 3, all, "Registers of a counter"};
}  // namespace counter_register

namespace counter_base {
inline constexpr Field key{"key", 0, 16, 16, "What a transfer must present to use the window"};
inline constexpr Field high{"high", 0, 0, 16, "Bus address of the window, bits 47 to 32"};
inline constexpr std::array all{key, high};
inline constexpr Record record{"counter_base", 1, all, "A counter's key and upper base"};
}  // namespace counter_base

namespace node_register {
inline constexpr Constant fault{"fault", 0, "The first `fault` since this was last written"};
inline constexpr Constant fault_detail{"fault_detail", 1,
                                       "Where that transfer would have ended, low 32 bits"};
inline constexpr Constant fault_mask{"fault_mask", 2, "1: only a dead link raises a machine check"};
inline constexpr Constant queue{"queue", 3, "A `queue_state`; unit = 4 * input + channel"};
inline constexpr Constant tokens{"tokens", 4, "Tokens in hand, 4 bits a channel; unit = output"};
inline constexpr Constant packets{"packets", 5,
                                  "Packets sent, not counting retries; unit = output"};
inline constexpr Constant retries{
    "retries", 6, "Times that a link has gone back; unit = output, or 6 + a link of the tree"};
inline constexpr Constant damage{
    "damage", 7,
    "Failed checks, on side bands too; unit = direction of travel, or 6 + a link of the tree"};
inline constexpr std::array all{fault,  fault_detail, fault_mask, queue,
                                tokens, packets,      retries,    damage};
inline constexpr Enumeration type{"node_register", 3, all, "Faults and diagnostics"};
}  // namespace node_register

namespace cause {
inline constexpr Constant none{"none", 0, "no fault"};
inline constexpr Constant no_such_node{"no_such_node", 1,
                                       "a descriptor names a node outside the machine"};
inline constexpr Constant bent_deposit{"bent_deposit", 2,
                                       "a deposit descriptor's route is not along one axis"};
inline constexpr Constant bad_get{
    "bad_get", 3, "a remote get is not 1 to 7 whole descriptors sent on the priority channel"};
inline constexpr Constant stale_source{"stale_source", 4,
                                       "a DMA read names a region that has been released"};
inline constexpr Constant source_bounds{"source_bounds", 5, "a DMA read is out of bounds"};
inline constexpr Constant stale_put{"stale_put", 6,
                                    "a DMA write names a region that has been released"};
inline constexpr Constant put_bounds{"put_bounds", 7, "a DMA write is out of bounds"};
inline constexpr Constant no_reception_fifo{
    "no_reception_fifo", 8, "a packet came for a reception FIFO that does not exist"};
inline constexpr Constant no_reply_fifo{
    "no_reply_fifo", 9,
    "a remote get came for a FIFO that does not exist, is too small or feeds the priority channel"};
inline constexpr Constant dead_link{"dead_link", 10, "a link has not answered for 65,536 ticks"};
inline constexpr Constant tree_mismatch{
    "tree_mismatch", 11, "the members of a class gave the tree different operations"};
inline constexpr Constant bad_window{
    "bad_window", 12, "a window of the tree was read when empty, or written when it had no room"};
inline constexpr Constant detoured_deposit{
    "detoured_deposit", 13, "a descriptor asks for a deposit on a machine with dead links"};
inline constexpr std::array all{
    none,          no_such_node,  bent_deposit, bad_get,           stale_source,
    source_bounds, stale_put,     put_bounds,   no_reception_fifo, no_reply_fifo,
    dead_link,     tree_mismatch, bad_window,   detoured_deposit};
inline constexpr Enumeration type{"cause", 4, all, "Why a transfer was refused. It moves no data"};
}  // namespace cause

namespace fault {
inline constexpr Field cause{"cause", 0, 16, 4, "See `cause`"};
inline constexpr Field group{"group", 0, 8, 2, "The DMA group concerned"};
inline constexpr Field unit{"unit", 0, 0, 8, "The FIFO, counter, link or class concerned"};
inline constexpr std::array all{cause, group, unit};
inline constexpr Record record{"fault", 1, all, "A refused transfer"};
}  // namespace fault

namespace queue_state {
inline constexpr Field packets{"packets", 0, 16, 4, "Packets in the queue"};
inline constexpr Field for_here{"for_here", 0, 8, 1, "The first one waits for this node's DMA"};
inline constexpr Field escape{"escape", 0, 0, 6,
                              "Bit n: the first one waits to escape by output n"};
inline constexpr std::array all{packets, for_here, escape};
inline constexpr Record record{"queue_state", 1, all, "One router queue"};
}  // namespace queue_state

namespace straps {
inline constexpr Field detours{"detours", 0, 24, 1,
                               "Some link of the machine is dead: follow the `detour` table"};
inline constexpr Field x{"x", 0, 16, 8, "This node"};
inline constexpr Field y{"y", 0, 8, 8, "This node"};
inline constexpr Field z{"z", 0, 0, 8, "This node"};
inline constexpr Field dead{"dead", 1, 26, 6, "Bit n: output n is dead"};
inline constexpr Field bubble{"bubble", 1, 25, 1, "Obey the bubble rule; 0 only for experiments"};
inline constexpr Field wraps{"wraps", 1, 24, 1, "1 for a torus, 0 for a mesh"};
inline constexpr Field last_x{"last_x", 1, 16, 8, "The machine's size less one"};
inline constexpr Field last_y{"last_y", 1, 8, 8, "The machine's size less one"};
inline constexpr Field last_z{"last_z", 1, 0, 8, "The machine's size less one"};
inline constexpr std::array all{detours, x, y, z, dead, bubble, wraps, last_x, last_y, last_z};
inline constexpr Record record{"straps", 2, all, "Pins that a node samples at reset"};
}  // namespace straps

namespace detour {
inline constexpr Field load{"load", 0, 16, 1, "Write the row at this edge"};
inline constexpr Field row{"row", 0, 0, 10, "It is for nodes 8 * row and up, counted X first"};
inline constexpr Field outputs{"outputs", 1, 0, 32,
                               "The output for each, 4 bits a node, the first lowest"};
inline constexpr std::array all{load, row, outputs};
inline constexpr Record record{"detour", 2, all,
                               "Pins that fill the router's next-hop table during reset"};
}  // namespace detour

}  // namespace toroid::hal
