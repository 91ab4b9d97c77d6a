# Runs bitstreams/vivado/build.tcl against stand-ins for Vivado's commands. That shows that it is sound
# Tcl, finds its files and ports, and stops where it should. It cannot show that Vivado accepts it.
#
#   tclsh vivado_stand_in.tcl <build.tcl>, in the spec's folder

set script [lindex $argv 0]
set top [read [open [file join [file dirname $script] .. rtl accept_npu.v]]]

# Returns the script's error, or the commands that it ran.
proc build {board facts} {
  set vivado [interp create]
  $vivado eval [list set argv [list $board]]
  $vivado eval [list set facts [dict merge {PART_NAME xc7z020clg484-1 PROGRESS 100% SLACK 0.2} $facts]]
  $vivado eval {
    proc unknown {args} {lappend ::commands $args; lindex $args end}
    proc get_board_parts {args} {lsearch -inline -all {avnet.com:zedboard:part0:1.4} [lindex $args end]}
    proc get_property {name object} {dict get $::facts $name}
  }
  if {[catch {$vivado eval [list source $::script]} message]} {return $message}
  join [$vivado eval {set commands}] \n
}

proc expect {text pattern} {
  if {![string match *$pattern* $text]} {error "Expected \"$pattern\" in:\n$text"}
}

set commands [build zedboard {}]
expect $commands {add_files*accept_npu.v*npu_spec.vh}
expect $commands {add_files*npu_lane.sv}
expect $commands {FREQMHZ 167*-offset 0x43C00000*write_hw_platform -fixed -include_bit -force npu.xsa}
foreach {match port} [regexp -all -inline {\snpu/(\w+)} $commands] {expect $top " $port"}

expect [build zybo {}] {no board named "zybo"}
expect [build zedboard {PART_NAME xc7z010clg400-1}] {the board zedboard has xc7z010clg400-1}
expect [build zedboard {PROGRESS 40%}] {Implementation failed}
expect [build zedboard {SLACK -0.3}] {Timing is missed by 0.3 ns}
