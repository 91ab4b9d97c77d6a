# accept_run_on_zynq(<target> [<keyword> <value>]...)
#
# Under a Zynq toolchain, adds the test <target> and the tests of its variants, on a board. Elsewhere it does
# nothing. <target> is a benchmark, a plain executable, or one variant, whose settings override its benchmark's.
# A further call for the same target adds settings, and must not change one.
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
  if(TARGET "${target}")
    get_property(type TARGET ${target} PROPERTY TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "${call}: there is no such executable. Call accept_add_benchmark or add_executable first.")
  endif()
  if(ARGC GREATER 1) # A project may have hundreds of bare calls.
    _accept_add_board_settings(${target})
  endif()
  get_property(settings TARGET ${target} PROPERTY ACCEPT_OWN_BOARD_SETTINGS)
  set_target_properties(${target} PROPERTIES ACCEPT_BOARD_SETTINGS "${settings}" ACCEPT_ON_ZYNQ TRUE
                        ACCEPT_RUNS_LIKE ${target})

  # A variant is scored against its benchmark, which runs in the same way unless it is told otherwise.
  get_property(benchmark TARGET ${target} PROPERTY ACCEPT_BENCHMARK)
  if(NOT "${benchmark}" STREQUAL "")
    get_property(model TARGET ${benchmark} PROPERTY ACCEPT_RUNS_LIKE)
    if("${model}" STREQUAL "" OR "${model}" STREQUAL "${target}")
      set_target_properties(${benchmark} PROPERTIES ACCEPT_BOARD_SETTINGS "${settings}" ACCEPT_RUNS_LIKE ${target})
    endif()
  endif()
  get_property(variants TARGET ${target} PROPERTY ACCEPT_VARIANTS)
  foreach(test IN LISTS benchmark target variants)
    _accept_add_test(${test})
  endforeach()
endfunction()

# Sets the target's ACCEPT_OWN_BOARD_SETTINGS from the keywords of this call and of earlier ones.
function(_accept_add_board_settings target)
  _accept_set_stack(${target})
  foreach(keyword BITSTREAM PS7_INIT)
    if(DEFINED arg_${keyword})
      _accept_find_file(arg_${keyword} ${target} ${keyword} "${arg_${keyword}}")
    endif()
  endforeach()
  foreach(keyword IN LISTS keywords)
    get_property(earlier TARGET ${target} PROPERTY ACCEPT_GIVEN_${keyword})
    if("${earlier}" STREQUAL "")
      set_target_properties(${target} PROPERTIES ACCEPT_GIVEN_${keyword} "${arg_${keyword}}")
    elseif(DEFINED arg_${keyword} AND NOT arg_${keyword} STREQUAL earlier)
      message(FATAL_ERROR "${call}: ${keyword} is \"${arg_${keyword}}\", and an earlier call gave \"${earlier}\". "
                          "Give it once, or add a variant for each.")
    else()
      set(arg_${keyword} "${earlier}")
    endif()
  endforeach()

  string(TOLOWER "${arg_BITSTREAM}" bitstream)
  if(bitstream MATCHES "\\.(xsa|hdf)$" AND NOT DEFINED arg_PS7_INIT)
    set(arg_PS7_INIT "") # The archive's, rather than the benchmark's.
  endif()
  set(settings "")
  _accept_set_text(BITSTREAM bitstream)
  _accept_set_text(PS7_INIT ps7_init)
  _accept_set_text(BOARD board)
  set_target_properties(${target} PROPERTIES ACCEPT_OWN_BOARD_SETTINGS "${settings}")
endfunction()
