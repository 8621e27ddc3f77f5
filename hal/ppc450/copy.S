// memcpy, memmove and memset for the 450. Up to a packet's worth, each jumps into a straight run of
// loads and stores, so that it pays for no loop. Words may be unaligned; doublewords may not.
// A tail that is not a whole word is covered by one more word that overlaps the last.

#define RUN_BYTES 256
#define BLOCK_BYTES 128

  .machine "440"

  .macro function name
  .globl \name
  .type \name, @function
\name:
  .endm

  .macro end_function name
  .size \name, . - \name
  .endm

// Enters the run that ends at `end`, `code_bytes` before that end.
  .macro enter_run end, code_bytes
  lis %r9, \end@ha
  addi %r9, %r9, \end@l
  subf %r9, \code_bytes, %r9
  mtctr %r9
  bctr
  .endm

  .macro copy_run load, store, scratch, width
  .set offset, RUN_BYTES
  .rept RUN_BYTES / \width
  .set offset, offset - \width
  \load \scratch, offset(%r4)
  \store \scratch, offset(%r3)
  .endr
  .endm

// Copies CTR blocks to r6 + 8 from r7 + 8, and moves both on.
  .macro copy_blocks load, store, scratch, width
1:
  .set offset, 8
  .rept BLOCK_BYTES / \width
  .if offset == BLOCK_BYTES && \width == 8
  \load\()u \scratch, offset(%r7)
  \store\()u \scratch, offset(%r6)
  .else
  \load \scratch, offset(%r7)
  \store \scratch, offset(%r6)
  .endif
  .set offset, offset + \width
  .endr
  .if \width != 8
  addi %r7, %r7, BLOCK_BYTES
  addi %r6, %r6, BLOCK_BYTES
  .endif
  bdnz 1b
  .endm

// Leaves the end of the destination in r8.
  .macro copy_last_doubleword
  add %r8, %r3, %r5
  add %r9, %r4, %r5
  lwz %r0, -8(%r9)
  lwz %r9, -4(%r9)
  stw %r0, -8(%r8)
  stw %r9, -4(%r8)
  .endm

  .text
  .balign 32

  function memcpy
  cmplwi %r5, 8
  bgt .Lcopy_over_8
  addic. %r5, %r5, -4
  blt .Lcopy_under_4
  lwz %r0, 0(%r4)
  lwzx %r9, %r4, %r5
  stw %r0, 0(%r3)
  stwx %r9, %r3, %r5
  blr

.Lcopy_under_4:  // the first byte, then the last two
  addic. %r5, %r5, 3
  bltlr
  lbz %r0, 0(%r4)
  stb %r0, 0(%r3)
  beqlr
  addi %r5, %r5, -1
  lhzx %r0, %r4, %r5
  sthx %r0, %r3, %r5
  blr

.Lcopy_over_8:
  cmplwi %r5, RUN_BYTES
  bgt .Lcopy_long
.Lcopy_by_run:
  or %r6, %r3, %r4
  or %r0, %r6, %r5
  andi. %r0, %r0, 7
  bne .Lcopy_uneven
.Lcopy_doublewords:
  enter_run .Ldoublewords_copied, %r5

.Lcopy_uneven:
  andi. %r0, %r6, 7
  copy_last_doubleword
  clrrwi %r5, %r5, 3
  beq .Lcopy_doublewords
  slwi %r5, %r5, 1
  enter_run .Lwords_copied, %r5

  copy_run lfd, stfd, %f0, 8
.Ldoublewords_copied:
  blr
  copy_run lwz, stw, %r0, 4
.Lwords_copied:
  blr

.Lcopy_long:  // whole blocks up to the last aligned address, then a run for the 16 to 143 bytes before them
  copy_last_doubleword
  clrrwi %r8, %r8, 3
  subf %r5, %r3, %r8
  addi %r5, %r5, -16
  srwi %r0, %r5, 7
  mtctr %r0
  clrlwi %r5, %r5, 25
  addi %r6, %r5, 8
  addi %r5, %r5, 16
  add %r7, %r4, %r6
  add %r6, %r3, %r6
  andi. %r0, %r7, 7
  bne .Lcopy_blocks_of_words
  copy_blocks lfd, stfd, %f0, 8
  b .Lcopy_by_run
.Lcopy_blocks_of_words:
  copy_blocks lwz, stw, %r0, 4
  b .Lcopy_by_run
  end_function memcpy

// Moves r5 bytes, 16 at a time and then singly, in the direction of `sign`. r6 and r4 start one
// word short of the first word to move; `to_byte` then makes them one byte short.
  .macro move_overlapping sign, to_byte
  srwi. %r0, %r5, 4
  beq 2f
  mtctr %r0
1:
  lwz %r7, \sign * 4(%r4)
  lwz %r8, \sign * 8(%r4)
  lwz %r9, \sign * 12(%r4)
  lwzu %r10, \sign * 16(%r4)
  stw %r7, \sign * 4(%r6)
  stw %r8, \sign * 8(%r6)
  stw %r9, \sign * 12(%r6)
  stwu %r10, \sign * 16(%r6)
  bdnz 1b
2:
  andi. %r0, %r5, 15
  beqlr
  mtctr %r0
  addi %r4, %r4, \to_byte
  addi %r6, %r6, \to_byte
3:
  lbzu %r0, \sign(%r4)
  stbu %r0, \sign(%r6)
  bdnz 3b
  blr
  .endm

  function memmove
  subf %r0, %r4, %r3
  cmplw %r0, %r5
  blt .Lmove_downwards
  neg %r0, %r0
  cmplw %r0, %r5
  bge memcpy
  addi %r6, %r3, -4
  addi %r4, %r4, -4
  move_overlapping 1, 3
.Lmove_downwards:
  add %r6, %r3, %r5
  add %r4, %r4, %r5
  move_overlapping -1, 0
  end_function memmove

  function memset
  cmplwi %r5, 4
  blt .Lfill_under_4
  rlwimi %r4, %r4, 8, 16, 23
  rlwimi %r4, %r4, 16, 0, 15
  add %r8, %r3, %r5
  stw %r4, -4(%r8)
  cmplwi %r5, RUN_BYTES
  bgt .Lfill_long
.Lfill_by_run:
  clrrwi %r5, %r5, 2
  enter_run .Lfilled, %r5

  .set offset, RUN_BYTES
  .rept RUN_BYTES / 4
  .set offset, offset - 4
  stw %r4, offset(%r3)
  .endr
.Lfilled:
  blr

.Lfill_long:  // whole blocks up to the last aligned address, then a run that overlaps the first
  clrrwi %r8, %r8, 2
  subf %r5, %r3, %r8
  srwi %r0, %r5, 7
  mtctr %r0
  clrlwi %r5, %r5, 25
  add %r6, %r3, %r5
  addi %r6, %r6, -4
  addi %r5, %r5, 3
1:
  .set offset, 4
  .rept BLOCK_BYTES / 4 - 1
  stw %r4, offset(%r6)
  .set offset, offset + 4
  .endr
  stwu %r4, BLOCK_BYTES(%r6)
  bdnz 1b
  b .Lfill_by_run

.Lfill_under_4:
  addic. %r5, %r5, -1
  bltlr
  srwi %r6, %r5, 1
  stb %r4, 0(%r3)
  stbx %r4, %r3, %r6
  stbx %r4, %r3, %r5
  blr
  end_function memset

  .section .note.GNU-stack, "", @progbits
