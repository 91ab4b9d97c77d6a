# The default spec fits the 7z020 with a fifth to spare, and its cells leave routing a third of a cycle.
include("${BITSTREAMS}/yosys/report.cmake")

set(limits luts 42560  dsps 176  block_rams 112  picoseconds 4000)
while(limits)
  list(POP_FRONT limits figure limit)
  if(NOT ${figure} GREATER 0 OR ${figure} GREATER limit)
    message(SEND_ERROR "${figure} is ${${figure}}; the limit is ${limit}.")
  endif()
endwhile()
