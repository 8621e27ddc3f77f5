// Copies lines between memory and a window of the tree: r3 is the window, r4 the memory, r5 the count.
// A line's loads and stores fill its tick, so anything more slows the stream. Each loop moves eight
// lines, and is entered part way for the remainder.

  .machine "440"

// Lists an access to a device, as hal/backend.hpp does.
  .macro device instruction:vararg
.Ldevice\@:
  \instruction
  .pushsection .toroid_devices, "o", @progbits, .Ldevice\@
  .long .Ldevice\@
  .popsection
  .endm

// `update` is u for the last word of a pass, which also moves r4 on.
  .macro from_window word, offset, update
  device lwz %r0, \word(%r3)
  stw\update %r0, \offset(%r4)
  .endm

  .macro to_window word, offset, update
  lwz\update %r0, \offset(%r4)
  device stw %r0, \word(%r3)
  .endm

  .macro copier name, move
  .globl \name
  .type \name, @function
\name:
  neg. %r6, %r5
  beqlr
  rlwinm %r6, %r6, 5, 24, 26  // the bytes of the lines that the first pass leaves out
  subf %r4, %r6, %r4
  addi %r4, %r4, -4
  add %r6, %r6, %r6           // and of their code
  addis %r6, %r6, .Lloop_\name@ha
  addi %r6, %r6, .Lloop_\name@l
  mtctr %r6
  bctr
.Lloop_\name:
  .irp line, 0, 32, 64, 96, 128, 160, 192, 224
  .irp word, 0, 4, 8, 12, 16, 20, 24, 28
  .if \line + \word == 252
  \move \word, 256, u
  .else
  \move \word, (\line+\word+4)
  .endif
  .endr
  .endr
  addic. %r5, %r5, -8
  bgt .Lloop_\name
  blr
  .size \name, . - \name
  .endm

  .text
  copier toroid_move_from_window, from_window
  copier toroid_move_to_window, to_window

  .section .note.GNU-stack, "", @progbits
