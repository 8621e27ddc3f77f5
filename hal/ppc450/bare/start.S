// The entry point and the interrupt vector of a bare image. The loader has mapped RAM and the
// devices at their own addresses, and leaves the address of an abi::BootBlock in r3.

#define MSR_EE 0x8000
#define MSR_FP 0x2000

  .machine "440"
  .text

  .globl _start
  .type _start, @function
_start:
  lwz %r1, 0(%r3)
  li %r0, 0
  stwu %r0, -16(%r1)  // the end of the chain of frames
  lis %r13, _SDA_BASE_@ha
  addi %r13, %r13, _SDA_BASE_@l

  lis %r4, external_interrupt@h
  mtivpr %r4
  li %r4, external_interrupt@l
  mtivor4 %r4
  li %r4, MSR_FP
  mtmsr %r4
  isync
  bl toroid_bare_start
  .size _start, . - _start

// The frame holds what a C function may change.
#define GENERAL 8
#define SPECIAL 56
#define FLOATING 80
#define STATUS 192
#define FRAME 208

  .macro each_volatile_register general, floating
  \general %r0, GENERAL(%r1)
  .irp number, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
  \general %r\number, GENERAL + 4 * (\number - 2)(%r1)
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
  \floating %f\number, FLOATING + 8 * \number(%r1)
  .endr
  .endm

  .macro each_special_register action
  .set offset, SPECIAL
  .irp name, lr, cr, ctr, xer, srr0, srr1
  \action \name
  .set offset, offset + 4
  .endr
  .endm

  .macro save name
  mf\name %r0
  stw %r0, offset(%r1)
  .endm

  .macro restore name
  lwz %r0, offset(%r1)
  mt\name %r0
  .endm

  .balign 16
  .type external_interrupt, @function
external_interrupt:
  stwu %r1, -FRAME(%r1)
  stw %r0, GENERAL(%r1)
  mfmsr %r0  // an interrupt turns the floating-point unit off
  ori %r0, %r0, MSR_FP
  mtmsr %r0
  isync
  lwz %r0, GENERAL(%r1)
  each_volatile_register stw, stfd
  each_special_register save
  mffs %f0
  stfd %f0, STATUS(%r1)

  bl toroid_bare_interrupt
  wrteei 0
  cmpwi %r3, 0
  bne 1f
  lwz %r0, SPECIAL + 20(%r1)  // it was turned away, and the line is still raised
  rlwinm %r0, %r0, 0, ~MSR_EE
  stw %r0, SPECIAL + 20(%r1)
1:
  lfd %f0, STATUS(%r1)
  mtfsf 0xff, %f0
  each_special_register restore
  each_volatile_register lwz, lfd
  addi %r1, %r1, FRAME
  rfi
  .size external_interrupt, . - external_interrupt

  .section .note.GNU-stack, "", @progbits
