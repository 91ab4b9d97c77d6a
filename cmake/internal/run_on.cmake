# What every accept_run_on_<platform> does.

# _accept_run_on(<platform> <target> [<function>])
#
# Follows _accept_parse_arguments. If this build is for the platform, it adds the tests of the target and its variants.
# Each keyword becomes a member of the run description, in lower case. If a platform has more to do, <function> is
# called with the target instead.
function(_accept_run_on platform target)
  if(NOT platform STREQUAL ACCEPT_PLATFORM)
    return()
  endif()
  set(type "")
  if(TARGET "${target}")
    get_property(type TARGET ${target} PROPERTY TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "${call}: there is no such executable. Call accept_add_benchmark or add_executable first.")
  endif()
  if(given AND ARGC GREATER 2) # A project may have hundreds of bare calls.
    cmake_language(CALL ${ARGV2} ${target})
  elseif(given)
    _accept_merge_earlier_calls(${target})
    _accept_set_board_settings(${target} ${keywords})
  endif()
  get_property(settings TARGET ${target} PROPERTY ACCEPT_OWN_BOARD_SETTINGS)
  set_target_properties(${target} PROPERTIES ACCEPT_BOARD_SETTINGS "${settings}" ACCEPT_ON_BOARD TRUE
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

# Sets arg_<keyword> for those that earlier calls gave, and refuses a change.
function(_accept_merge_earlier_calls target)
  foreach(keyword IN LISTS keywords)
    get_property(earlier TARGET ${target} PROPERTY ACCEPT_GIVEN_${keyword})
    if("${earlier}" STREQUAL "")
      set_target_properties(${target} PROPERTIES ACCEPT_GIVEN_${keyword} "${arg_${keyword}}")
    elseif(DEFINED arg_${keyword} AND NOT arg_${keyword} STREQUAL earlier)
      message(FATAL_ERROR "${call}: ${keyword} is \"${arg_${keyword}}\", and an earlier call gave \"${earlier}\". "
                          "Give it once, or add a variant for each.")
    else()
      set(arg_${keyword} "${earlier}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Sets the target's ACCEPT_OWN_BOARD_SETTINGS from the keywords that follow it.
function(_accept_set_board_settings target)
  set(settings "")
  foreach(keyword IN LISTS ARGN)
    string(TOLOWER ${keyword} member)
    _accept_set_text(${keyword} ${member})
  endforeach()
  set_target_properties(${target} PROPERTIES ACCEPT_OWN_BOARD_SETTINGS "${settings}")
endfunction()
