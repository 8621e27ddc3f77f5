/* What start.S and the C++ agree on. A port to another 440 board starts here. */
#pragma once

#define BOARD_UART 0xef600300
#define BOARD_UART_INTERRUPT 0x80000000 /* its bit in the first interrupt controller */
#define BOARD_RAM_END 0x04000000
#define BOARD_STACK_BYTES 0x00800000

/* Offsets from the stack pointer while a trap is served. */
#define TRAP_GENERAL 8
#define TRAP_SPECIAL 136
#define TRAP_FLOATING 160
#define TRAP_STATUS 416
#define TRAP_FRAME 432
