/* A bare image: code and constants, then data, in RAM that is mapped at its own address. */
ENTRY(_start)

PHDRS {
  code PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

SECTIONS {
  /* Nothing lies near 0, so that a null pointer faults. */
  . = 0x01000000;
  toroid_image = .;
  .text : { *(.text .text.*) } :code
  .rodata : { *(.rodata .rodata.* .sdata2 .sdata2.*) }
  .toroid : { KEEP(*(.toroid)) }
  .init_array : {
    toroid_constructors = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    toroid_constructors_end = .;
  }

  . = ALIGN(4096);
  .data : { *(.data .data.* .got2 .got) } :data
  .sdata : { *(.sdata .sdata.*) }
  toroid_zeroes = .;
  .sbss : { *(.sbss .sbss.* .scommon) }
  .bss : { *(.bss .bss.* COMMON) }
  toroid_zeroes_end = .;

  /DISCARD/ : { *(.eh_frame .note.*) }
}
