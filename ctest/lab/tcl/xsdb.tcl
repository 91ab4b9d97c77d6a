# A stand-in for xsdb: `xsdb script`.

set lab_messages {
  no-cable "no targets found with the filter. available targets: none"
  no-power "no targets found with the filter. available targets: none"
  hung-bus "Memory write error at %a. AP transaction error, DAP status f0000021"
  running "Cannot write memory if not stopped"
  no-ddr "Memory write error at 0x100000. Cannot access DDR: the controller is held in reset"
  mmu-on "Memory write error at 0x100000. MMU section translation fault"
  no-file "no such file or directory"
  not-done "fpga configuration failed. DONE PIN is not HIGH"
  wrong-part "bitstream is not compatible with the target"
}
set lab_connected 0
set lab_target ""
set lab_forced 0
set lab_in_reset 0

proc lab_require {pattern} {
  if {!$::lab_connected} {error "Invalid target. Use \"connect\" command to connect to hw_server/TCF agent"}
  if {![string match $pattern $::lab_target]} {error "Invalid context: the command does not apply to \"$::lab_target\""}
}

proc lab_check_memory {address} {
  lab_require A*
  if {!$::lab_forced && $address >= 0x40000000} {error "Memory access error at $address. Blocked address"}
}

proc connect {args} {
  if {$args ne "" && ![regexp {^-url tcp:\S+:\d+$} $args]} {error "bad option \"$args\""}
  if {$args eq ""} {puts "attempting to launch hw_server"}
  set ::lab_connected 1
}

proc disconnect {} {
  set ::lab_connected 0
  lab_detach
}

proc targets {args} {
  lab_require *
  set filter [lindex $args [lsearch $args -filter]+1]
  set text {"((?:[^"\\]|\\.)*)"}
  if {"-set" ni $args || ![regexp "^name =~ ${text}( && jtag_cable_serial == $text)?\$" $filter - name has_serial serial]} {
    error "invalid filter: $filter"
  }
  set cables [dict keys $::lab_cables]
  if {$has_serial ne ""} {set cables [lsearch -all -inline -exact $cables [subst -nocommands -novariables $serial]]}
  set names [lsearch -all -inline -nocase {APU "ARM Cortex-A9 MPCore #0" "ARM Cortex-A9 MPCore #1" xc7z020} $name]
  set count [expr {[llength $cables] * [llength $names]}]
  if {$count == 0} {error "no targets found with \"$filter\". available targets: none"}
  if {$count > 1} {error "more than one targets found with \"$filter\""}
  lab_attach [lindex $cables 0]
  lab_ask find
  set ::lab_target [lindex $names 0]
  return
}

proc configparams {name args} {
  if {![string match force-mem-access* $name]} {error "unknown parameter \"$name\""}
  if {$args ne ""} {set ::lab_forced $args}
  return $::lab_forced
}

# A system reset clears the FPGA and lets the cores run.
proc rst {kind} {
  if {$kind ni {-system -processor}} {error "bad option \"$kind\""}
  lab_require [expr {$kind eq "-system" ? "A*" : "ARM*#0"}]
  lab_ask reset$kind
  if {$kind eq "-system"} {
    lab_ask boot
    set ::lab_in_reset 1
  }
}

# Waiting takes no time here, but a reset is not over without it.
proc after {milliseconds} {
  if {$milliseconds >= 1000} {set ::lab_in_reset 0}
}

proc fpga {option file} {
  if {$option ne "-file"} {error "bad option \"$option\""}
  lab_require xc7z*
  if {$::lab_in_reset} {lab_refuse not-done}
  lab_ask program 0 $file
}

proc dow {args} {
  lab_require ARM*#0
  if {[lindex $args 0] eq "-data"} {return [lab_ask data [lindex $args 2] [lindex $args 1]]}
  puts "Downloading Program -- $args"
  puts [format "Setting PC to Program Start Address 0x%08x" [lab_ask elf 0 [lindex $args 0]]]
}

proc con {} {
  lab_require ARM*#0
  if {[lab_ask is-running]} {error "Already running"}
  lab_ask resume
}

proc stop {} {
  lab_require A*
  if {![lab_ask is-running]} {error "Already stopped"}
  lab_ask halt
}

set argv [lassign $argv lab_script]
source $lab_script
