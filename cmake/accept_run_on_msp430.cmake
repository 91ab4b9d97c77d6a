# accept_run_on_msp430(<target> [BOARD <name-or-model>])
#
# Under the MSP430 toolchain, adds the test <target> and the tests of its variants, on the simulator or a board.
# Elsewhere it does nothing. <target> is a benchmark, a plain executable, or one variant.
#
#   BOARD <name-or-model>   default any
function(accept_run_on_msp430 target)
  _accept_parse_arguments(1 ${ARGC} "BOARD" "")
  _accept_run_on(msp430 "${target}")
endfunction()
