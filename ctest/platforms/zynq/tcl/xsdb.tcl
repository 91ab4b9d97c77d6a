# The steps of deploy.tcl for xsdb.

# Its system reset clears the FPGA.
set accept_programs_before_reset 0

# `cable` is the cable's serial. After power-on or a reset the list of targets takes seconds to fill.
proc accept_select {name} {
  set filter "name =~ \"$name\""
  if {[accept_setting CABLE] ne ""} {
    append filter " && jtag_cable_serial == \"[string map {\\ \\\\ \" \\\"} [accept_setting CABLE]]\""
  }
  targets -set -nocase -timeout 10 -filter $filter
}

proc accept_program_fpga {} {
  accept_select xc7z*
  fpga -file design.bit
}

proc accept_connect {} {
  if {[accept_setting HW_SERVER] eq ""} {
    connect
  } else {
    connect -url tcp:[accept_setting HW_SERVER]
  }
}

proc accept_reset_system {} {
  accept_select APU*
  rst -system
  # Nothing reports when the reset is over, and programming the FPGA too soon fails.
  after 1000
  # The cores run on, and may be booting from an SD card.
  accept_select APU*
  catch stop
}

proc accept_prepare_ps7_init {} {
  accept_select APU*
  configparams force-mem-access 1
}

proc accept_reset_processor {} {
  accept_select "ARM*#0"
  rst -processor
}

proc accept_load_elf {} {dow program.elf}
proc accept_load_block {address} {dow -data block.bin $address}
proc accept_continue {entry} {con}
proc accept_stop {} {stop}
proc accept_disconnect {} {disconnect}
proc accept_quit {} {exit 0}
