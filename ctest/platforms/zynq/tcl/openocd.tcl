# The steps of deploy.tcl for OpenOCD, whose Tcl is Jim.

set accept_programs_before_reset 0

proc accept_connect {} {
  gdb_port disabled
  telnet_port disabled
  tcl_port disabled
  uplevel #0 {source adapter.cfg}
  if {[accept_setting CABLE] ne ""} {adapter serial [accept_setting CABLE]}
  transport select jtag
  # As a group the cores would resume together, and `cortex_a smp off` crashes 0.12 when it serves no GDB.
  proc {target smp} {args} {}
  uplevel #0 {source [find target/zynq_7000.cfg]}
  adapter speed [accept_setting JTAG_KHZ]
  init
}

# Most boards have no reset line, so this does by hand what ps7_init needs of a reset.
proc accept_reset_system {} {
  # Some parts have one core.
  catch {accept_halt zynq.cpu1}
  accept_halt zynq.cpu0
}

proc accept_halt {core} {
  targets $core
  halt
  # MMU and data cache off, then the TLB and the instruction cache emptied.
  arm mcr 15 0 1 0 0 [expr {[arm mrc 15 0 1 0 0] & ~0xD}]
  arm mcr 15 0 8 7 0 0
  arm mcr 15 0 7 5 0 0
}

# `pld load` checks nothing, so read the chip's own PCFG_DONE, having cleared it first.
proc accept_program_fpga {} {
  zynqpl_program zynq_pl.bs
  mww 0xF800700C 4
  pld load 0 design.bit
  if {([read_memory 0xF800700C 32 1] & 4) == 0} {error "fpga configuration failed. DONE PIN is not HIGH"}
}

# ps7_init.tcl is written for xmd. It takes the last nine characters of mrd's result.
proc mrd {args} {format "%08X\n" [read_memory [lindex $args end] 32 1]}
proc mwr {args} {mww [lindex $args end-1] [lindex $args end]}
proc configparams {args} {}
proc mask_write {address mask value} {
  mww $address [expr {([read_memory $address 32 1] & ~$mask) | ($value & $mask)}]
}

proc accept_prepare_ps7_init {} {}
proc accept_reset_processor {} {accept_halt zynq.cpu0}
proc accept_load_elf {} {load_image program.elf}
proc accept_load_block {address} {load_image block.bin $address bin}

proc accept_continue {entry} {
  reg cpsr 0x1d3
  arm core_state [expr {$entry & 1 ? "thumb" : "arm"}]
  resume $entry
}

proc accept_stop {} {halt}
proc accept_disconnect {} {}
proc accept_quit {} {shutdown}
