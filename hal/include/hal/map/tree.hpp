// The collective network as a core sees it: the tree, its classes and the global interrupts.
#pragma once

#include <array>

#include "hal/map/registers.hpp"

namespace toroid::hal {

namespace tree_size {
inline constexpr Constant line_words{"line_words", 8,
                                     "Words in a line of a window, which is one beat of the tree"};
inline constexpr Constant packet_lines{"packet_lines", 8, "The longest packet on the tree"};
inline constexpr Constant classes{
    "classes", 16, "Class 0 is the whole job, and has channel 0. The others share channel 1"};
inline constexpr Constant interrupt_channels{
    "interrupt_channels", 4, "Global interrupt channels. Channel n joins the members of class n"};
inline constexpr Constant fifo_lines{"fifo_lines", 64,
                                     "A core's reception FIFOs, and its queue for class 0"};
inline constexpr Constant waiting_lines{"waiting_lines", 8,
                                        "What each other class may queue at an input of the ALU"};
inline constexpr std::array all{line_words,         packet_lines, classes,
                                interrupt_channels, fifo_lines,   waiting_lines};
}  // namespace tree_size

/// The words of a line keep their values from core to core, as those of a register do.
using Line = std::array<std::uint32_t, tree_size::line_words>;

namespace tree_unit {
inline constexpr Field core{"core", 0, 4, 2, "Whose window or register it is"};
inline constexpr Field class_id{"class_id", 0, 0, 4, "And for which class"};
inline constexpr std::array all{core, class_id};
inline constexpr Record record{"tree_unit", 1, all, "The unit of a `tree` or `window` address"};
}  // namespace tree_unit

namespace tree_register {
inline constexpr Constant header{"header", 0,
                                 "The `tree_header` of the core's next packets, of any class"};
inline constexpr Constant status{"status", 1, "A `tree_status`. Read only"};
inline constexpr Constant member{
    "member", 2,
    "Write 1 to join a class that has been claimed, and 0 to leave. The route follows"};
inline constexpr Constant claim{
    "claim", 3, "Write to claim a free class and join it. Reads as a `claim_state`"};
inline constexpr Constant signal{"signal", 4,
                                 "The core's input to the class's global interrupt channel"};
inline constexpr std::array all{header, status, member, claim, signal};
inline constexpr Enumeration type{"tree_register", 3, all, "Registers of the collective network"};
}  // namespace tree_register

namespace tree_op {
inline constexpr Constant spread{"spread", 0, "From one member to all, unchanged"};
inline constexpr Constant bit_or{"bit_or", 1, "Of a packet from each member, as are the rest"};
inline constexpr Constant bit_and{"bit_and", 2, "Bit by bit"};
inline constexpr Constant bit_xor{"bit_xor", 3, "Bit by bit"};
inline constexpr Constant max{"max", 4, "Unsigned. An operand's most significant word comes first"};
inline constexpr Constant add{"add", 5,
                              "Unsigned. An operand's least significant word comes first"};
inline constexpr std::array all{spread, bit_or, bit_and, bit_xor, max, add};
inline constexpr Enumeration type{"tree_op", 3, all, "What the tree does with a packet"};
}  // namespace tree_op

namespace tree_header {
inline constexpr Field silent{"silent", 0, 24, 1, "This core is not to get the result"};
inline constexpr Field last_line{"last_line", 0, 16, 3, "Lines in a packet, less one"};
inline constexpr Field last_word{"last_word", 0, 8, 6,
                                 "Words in an operand, less one. Each packet starts an operand"};
inline constexpr Field op{"op", 0, 0, 3, "See `tree_op`"};
inline constexpr std::array all{silent, last_line, last_word, op};
inline constexpr Record record{"tree_header", 1, all, "How the lines written to a window are sent"};
}  // namespace tree_header

namespace tree_status {
inline constexpr Field routed{"routed", 0, 19, 1, "The class's route reaches this node"};
inline constexpr Field any{"any", 0, 18, 1, "The OR of the members' signals"};
inline constexpr Field every{"every", 0, 17, 1, "The AND of the members' signals"};
inline constexpr Field phase{"phase", 0, 16, 1, "The last value on which all their signals agreed"};
inline constexpr Field room{"room", 0, 8, 7, "Lines that may be written to the window"};
inline constexpr Field arrived{"arrived", 0, 0, 7,
                               "Lines that may be read from it: 0 behind those of another class"};
inline constexpr std::array all{routed, any, every, phase, room, arrived};
inline constexpr Record record{"tree_status", 1, all, "One class, as one core sees it"};
}  // namespace tree_status

namespace claim_state {
inline constexpr Field pending{"pending", 0, 8, 1, "The root has not answered yet"};
inline constexpr Field class_id{"class_id", 0, 0, 4, "The class that was won; 0 if none was free"};
inline constexpr std::array all{pending, class_id};
inline constexpr Record record{"claim_state", 1, all, "A core's last claim"};
}  // namespace claim_state

namespace tree_straps {
inline constexpr Field root{"root", 0, 30, 1, "This node has no parent"};
inline constexpr Field job{"job", 0, 24, 6,
                           "The route of class 0. Bits 0 and 1 are the children, 2 to 5 the cores"};
inline constexpr Field rests{"rests", 0, 0, 24,
                             "Ticks of rest after a beat: byte 0 and 1 to the children, 2 upward"};
inline constexpr std::array all{root, job, rests};
inline constexpr Record record{"tree_straps", 1, all, "Pins that the tree samples at reset"};
}  // namespace tree_straps

[[nodiscard]] constexpr std::uint32_t tree_unit_of(std::uint32_t core, std::uint32_t class_id) {
  return tree_unit::core.pack(core) | tree_unit::class_id.pack(class_id);
}

}  // namespace toroid::hal
