// The entry point and the vectors of a bare image on a PowerPC 440EP board. The loader has mapped
// RAM at its own address with one TLB entry.
#include "layout.h"

#define MSR_FP 0x2000
#define TLB_ENTRIES 64
#define TLB_VALID_4K 0x210
#define TLB_DEVICE 0x503  // uncached, guarded, and for the supervisor to read and write

  .machine "440"
  .text

  .globl _start
  .type _start, @function
_start:
  li %r0, MSR_FP
  mtmsr %r0
  isync

  // Only RAM and the UART stay mapped, so that an access to the node's registers traps.
  li %r0, 0
  mtspr 946, %r0  // MMUCR
  lis %r3, _start@h
  tlbsx %r4, 0, %r3
  li %r5, TLB_ENTRIES - 1
1:
  cmpw %r5, %r4
  beq 2f
  tlbwe %r0, %r5, 0
2:
  addic. %r5, %r5, -1
  bge 1b
  xori %r4, %r4, 1
  lis %r3, BOARD_UART@h
  tlbwe %r3, %r4, 1
  li %r5, TLB_DEVICE
  tlbwe %r5, %r4, 2
  ori %r3, %r3, TLB_VALID_4K
  tlbwe %r3, %r4, 0
  isync

  lis %r1, BOARD_RAM_END@h
  stwu %r0, -16(%r1)  // the end of the chain of frames
  lis %r13, _SDA_BASE_@ha
  addi %r13, %r13, _SDA_BASE_@l

  lis %r3, vectors@h
  mtivpr %r3
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  li %r3, (vectors + 16 * \number)@l
  mtivor\number %r3
  .endr
  bl toroid_board_start
  .size _start, . - _start

  .macro each_floating_register action
  .set number, 0
  .rept 32
  \action number, TRAP_FLOATING + 8 * number(%r1)
  .set number, number + 1
  .endr
  .endm

// They share their upper address bits.
  .balign 256
  .type vectors, @function
vectors:
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  stwu %r1, -TRAP_FRAME(%r1)
  stw %r0, TRAP_GENERAL(%r1)
  li %r0, \number
  b trap
  .endr

// Every register goes in the frame: a trapped load or store may name any general one.
trap:
  stmw %r2, TRAP_GENERAL + 8(%r1)
  mr %r4, %r0
  addi %r0, %r1, TRAP_FRAME
  stw %r0, TRAP_GENERAL + 4(%r1)
  mfsrr0 %r26
  mfsrr1 %r27
  mflr %r28
  mfcr %r29
  mfctr %r30
  mfxer %r31
  stmw %r26, TRAP_SPECIAL(%r1)
  li %r0, MSR_FP
  mtmsr %r0
  isync
  each_floating_register stfd
  mffs %f0
  stfd %f0, TRAP_STATUS(%r1)

  addi %r3, %r1, TRAP_GENERAL
  mfdear %r5
  bl toroid_board_trap

  lfd %f0, TRAP_STATUS(%r1)
  mtfsf 0xff, %f0
  each_floating_register lfd
  lmw %r26, TRAP_SPECIAL(%r1)
  mtsrr0 %r26
  mtsrr1 %r27
  mtlr %r28
  mtcr %r29
  mtctr %r30
  mtxer %r31
  lmw %r2, TRAP_GENERAL + 8(%r1)
  lwz %r0, TRAP_GENERAL(%r1)
  addi %r1, %r1, TRAP_FRAME
  rfi
  .size vectors, . - vectors

  .section .note.GNU-stack, "", @progbits
