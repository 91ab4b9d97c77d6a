/* The stack has the RAM to itself, so that an overflow reaches no variable. All else is in FRAM, which is as fast
   at 8 MHz. Clang makes 16-bit addresses only, so the 16 KiB above 0xFFFF are out of reach. */
ENTRY(accept_reset)
INCLUDE periph.x

accept_vectors = 0xFF80;

MEMORY
{
  FRAM : ORIGIN = 0x4400, LENGTH = 0xFF80 - 0x4400
  VECTORS : ORIGIN = 0xFF80, LENGTH = 0x80
}

SECTIONS
{
  .text : {
    KEEP(*(.text.accept_vectors))
    *(.text .text.* .init[0-9])
  } > FRAM
  .rodata : {
    . = ALIGN(2);
    accept_constructors = .;
    KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    accept_constructors_end = .;
    accept_destructors = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
    accept_destructors_end = .;
    *(.rodata .rodata.*)
  } > FRAM
  .note.gnu.build-id : {
    accept_build_id = . + 16;
    *(.note.gnu.build-id)
  } > FRAM

  /* The loader gives these their values, and a reset leaves them alone. */
  .persistent : { *(.persistent .persistent.*) } > FRAM
  .data : {
    accept_data_start = .;
    *(.data .data.*)
    accept_data_end = .;
  } > FRAM
  .bss (NOLOAD) : {
    accept_bss_start = .;
    *(.bss .bss.* COMMON)
    accept_bss_end = .;
  } > FRAM
  .noinit (NOLOAD) : {
    *(.noinit .noinit.*)
    accept_data_copy = .;
    . += SIZEOF(.data);
  } > FRAM
  . = ALIGN(2); /* Sections that are not named here go before this line. */
  accept_block = .;
  ASSERT(accept_block + 48 <= accept_vectors, "the program does not fit the MSP430's FRAM")

  /* Below the vectors are the signatures that lock JTAG and the boot loader, which are never written.
     A vector without a handler holds 0x4400, in the chip's byte order. */
  .vectors 0xFFCC : {
    . = accept_vectors + 76; KEEP(*(__interrupt_vector_38))
    . = accept_vectors + 78; KEEP(*(__interrupt_vector_39))
    . = accept_vectors + 80; KEEP(*(__interrupt_vector_40))
    . = accept_vectors + 82; KEEP(*(__interrupt_vector_41))
    . = accept_vectors + 84; KEEP(*(__interrupt_vector_42))
    . = accept_vectors + 86; KEEP(*(__interrupt_vector_43))
    . = accept_vectors + 88; KEEP(*(__interrupt_vector_44))
    . = accept_vectors + 90; KEEP(*(__interrupt_vector_45))
    . = accept_vectors + 92; KEEP(*(__interrupt_vector_46))
    . = accept_vectors + 94; KEEP(*(__interrupt_vector_47))
    . = accept_vectors + 96; KEEP(*(__interrupt_vector_48))
    . = accept_vectors + 98; KEEP(*(__interrupt_vector_49))
    . = accept_vectors + 100; KEEP(*(__interrupt_vector_50))
    . = accept_vectors + 102; KEEP(*(__interrupt_vector_51))
    . = accept_vectors + 104; KEEP(*(__interrupt_vector_52))
    . = accept_vectors + 106; KEEP(*(__interrupt_vector_53))
    . = accept_vectors + 108; KEEP(*(__interrupt_vector_54))
    . = accept_vectors + 110; KEEP(*(__interrupt_vector_55))
    . = accept_vectors + 112; KEEP(*(__interrupt_vector_56))
    . = accept_vectors + 114; KEEP(*(__interrupt_vector_57))
    . = accept_vectors + 116; KEEP(*(__interrupt_vector_58))
    . = accept_vectors + 118; KEEP(*(__interrupt_vector_59))
    . = accept_vectors + 120; KEEP(*(__interrupt_vector_60))
    . = accept_vectors + 122; KEEP(*(__interrupt_vector_61))
    . = accept_vectors + 124; KEEP(*(__interrupt_vector_62))
    . = accept_vectors + 126; KEEP(*(__interrupt_vector_63))
  } > VECTORS =0x00440044
}
