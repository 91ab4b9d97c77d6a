# The steps of deploy.tcl for xmd. ISE's Tcl has no {*}.

set accept_programs_before_reset 1

# `cable` is a Digilent device's name, or xmd's own words if it begins with "type". With `hw_server` it is a serial.
proc accept_cable {} {
  set cable [accept_setting CABLE]
  if {[accept_setting HW_SERVER] ne ""} {
    set options [list -cable type xilinx_tcf url TCP:[accept_setting HW_SERVER]]
    if {$cable ne ""} {lappend options esn $cable}
    return $options
  }
  if {$cable eq ""} {return {}}
  if {[string match "type *" $cable]} {return [linsert [split $cable] 0 -cable]}
  return [list -cable type xilinx_plugin modulename digilent_plugin modulearg Device=$cable]
}

proc accept_program_fpga {} {eval [linsert [accept_cable] 0 fpga -f design.bit]}
proc accept_connect {} {eval [linsert [accept_cable] 0 connect arm hw]}
proc accept_reset_system {} {rst}
proc accept_prepare_ps7_init {} {}
proc accept_reset_processor {} {rst -processor}
proc accept_load_elf {} {dow program.elf}
proc accept_load_block {address} {dow -data block.bin $address}
proc accept_continue {entry} {con}
proc accept_stop {} {stop}
proc accept_disconnect {} {disconnect 64}
proc accept_quit {} {exit 0}
