# The deploy sequence, for every debugger. It follows a file that says each step in the tool's own words.
#
# Commands arrive on standard input, a line each, and each is answered by a marker. Files have plain names in
# the working folder and settings come through the environment, so nothing that a user typed is ever parsed.

proc accept_setting {name} {
  return $::env(ACCEPT_$name)
}

set accept_connected 0

proc accept_bring_up {has_bitstream} {
  if {$has_bitstream && $::accept_programs_before_reset} accept_program_fpga
  if {!$::accept_connected} accept_connect
  set ::accept_connected 1
  accept_reset_system
  if {$has_bitstream && !$::accept_programs_before_reset} accept_program_fpga
  uplevel #0 {source ps7_init.tcl}
  accept_prepare_ps7_init
  ps7_init
  # Without a design in the FPGA, the level shifters must stay off.
  if {$has_bitstream} ps7_post_config
}

# `block_address` is 0 if there is no block.
proc accept_load {block_address} {
  accept_reset_processor
  accept_load_elf
  if {$block_address != 0} {accept_load_block $block_address}
}

proc accept_answer {words} {
  puts stdout "\nACCEPT-MARKER $words"
  flush stdout
}

accept_answer done
while {[gets stdin accept_command] >= 0} {
  if {[catch $accept_command accept_error]} {
    puts stdout "\n$accept_error"
    accept_answer failed
  } else {
    accept_answer done
  }
}
catch accept_disconnect
accept_quit
