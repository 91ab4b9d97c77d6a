# What the stand-ins share: the cable to a virtual board. lab_key and lab_cables (names and ports) are set above.
# A stand-in defines lab_messages, its wording of each refusal.

set lab_socket ""

proc lab_attach {cable} {
  if {$::lab_socket ne "" && $cable eq $::lab_cable} return
  lab_detach
  if {![dict exists $::lab_cables $cable]} {lab_refuse no-cable}
  set ::lab_cable $cable
  set ::lab_socket [socket 127.0.0.1 [dict get $::lab_cables $cable]]
  fconfigure $::lab_socket -buffering line -translation lf
  lab_ask $::lab_key 0 [pwd]
}

proc lab_detach {} {
  catch {close $::lab_socket}
  set ::lab_socket ""
}

proc lab_refuse {word {address 0}} {
  error [string map [list %a [format 0x%X $address]] [dict get $::lab_messages $word]]
}

proc lab_ask {verb {number 0} {argument ""}} {
  set answer ""
  catch {puts $::lab_socket "$verb [expr {$number}] $argument"; gets $::lab_socket answer}
  switch -glob -- $answer {
    "ok *" {return [lindex $answer 1]}
    "" {lab_detach; lab_refuse no-cable}
    hung-loader {exec sleep 3600 >@ stdout 2>@ stderr}
    loader-exit {exit 0}
    unraised-error {puts "....20ERROR: Failed to download ELF file"; return 0}
    default {lab_refuse $answer $number}
  }
}

# Options such as -force come first, and make no difference here.
proc lab_operands {words} {lsearch -all -inline -not -glob $words -*}

proc mrd {args} {
  lassign [lab_operands $args] address
  lab_check_memory $address
  format "%8X:   %08X\n" $address [lab_ask read $address]
}

proc mwr {args} {
  lassign [lab_operands $args] address value
  lab_check_memory $address
  lab_ask write $address [expr {$value & 0xFFFFFFFF}]
  return
}

proc mask_write {address mask value} {
  mwr $address [expr {("0x[lindex [mrd $address] 1]" & ~$mask) | ($value & $mask)}]
}
