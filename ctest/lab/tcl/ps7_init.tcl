# A ps7_init.tcl for virtual boards only. It uses a debugger as Vivado's do, but sets just what the lab models.

proc mask_poll {address mask} {
  while {("0x[string range [mrd $address] end-8 end]" & $mask) == 0} {}
}

proc ps7_init {} {
  configparams force-mem-accesses 1
  if {"0x[string range [mrd 0XF8007080] end-8 end]" >> 28 != 3} {error "this is not version 3 silicon"}
  mwr -force 0XF8000008 0x0000DF0D
  # The I/O PLL at 1 GHz, and the UART at 115200 baud from a twentieth of it.
  mask_write 0XF8000108 0x0007F000 [expr {$::lab_io_factor << 12}]
  mask_poll 0XF800010C 0x00000004
  mask_write 0XF8000154 0x00003F33 0x00001403
  mask_write [expr {$::lab_uart + 0x34}] 0x000000FF 6
  mask_write [expr {$::lab_uart + 0x18}] 0x0000FFFF 62
  mask_write $::lab_uart 0x000001FF 0x17
  # DDR.
  mask_write 0XF8006000 0x0001FFFF 0x00000081
  mask_poll 0XF8006054 0x00000007
  mwr -force 0XF8000004 0x0000767B
}

proc ps7_post_config {} {
  mwr -force 0XF8000008 0x0000DF0D
  mask_write 0XF8000900 0x0000000F 0x0000000F
  mask_write 0XF8000240 0xFFFFFFFF 0x00000000
  mwr -force 0XF8000004 0x0000767B
}
