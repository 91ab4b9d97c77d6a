# accept_run_on_zynq(<target> [<keyword> <value>]...)
#
# Under a Zynq toolchain, adds the test <target> and the tests of its variants, on a board. Elsewhere it does
# nothing. <target> is a benchmark, a plain executable, or one variant, whose settings override its benchmark's.
#
#   BITSTREAM <file>        a .bit, .bin or .xsa for the FPGA; an .xsa brings its ps7_init.tcl
#   PS7_INIT <file>         a ps7_init.tcl or .xsa; default the board's
#   BOARD <name-or-model>   default any
#   STACK <MiB>             the stack's size; default 16
function(accept_run_on_zynq target)
  _accept_parse_arguments(1 ${ARGC} "BITSTREAM;PS7_INIT;BOARD;STACK" "")
  if(NOT ACCEPT_ZYNQ)
    return()
  endif()
  set(type "")
  if(TARGET ${target})
    get_property(type TARGET ${target} PROPERTY TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "${call}: there is no such executable. Call accept_add_benchmark or add_executable first.")
  endif()
  set(settings "")
  if(ARGC GREATER 1) # A project may have hundreds of bare calls.
    _accept_set_stack(${target})
    _accept_set_file(${target} BITSTREAM bitstream)
    _accept_set_file(${target} PS7_INIT ps7_init)
    _accept_set_text(BOARD board)
    string(TOLOWER "${arg_BITSTREAM}" bitstream)
    if(bitstream MATCHES "\\.(xsa|hdf)$" AND NOT DEFINED arg_PS7_INIT)
      string(APPEND settings "  \"ps7_init\": \"\",\n") # The archive's, rather than the benchmark's.
    endif()
  endif()
  set_target_properties(${target} PROPERTIES ACCEPT_BOARD_SETTINGS "${settings}" ACCEPT_ON_ZYNQ TRUE
                        ACCEPT_BITSTREAM "${arg_BITSTREAM}")

  # A variant is scored against its benchmark, which runs in the same way unless it is told otherwise.
  get_property(benchmark TARGET ${target} PROPERTY ACCEPT_BENCHMARK)
  if(benchmark)
    get_property(has_test TARGET ${benchmark} PROPERTY ACCEPT_HAS_TEST)
    if(NOT has_test)
      set_property(TARGET ${benchmark} PROPERTY ACCEPT_BOARD_SETTINGS "${settings}")
    endif()
  endif()
  get_property(variants TARGET ${target} PROPERTY ACCEPT_VARIANTS)
  foreach(test IN LISTS benchmark target variants)
    _accept_add_test(${test})
  endforeach()
endfunction()
