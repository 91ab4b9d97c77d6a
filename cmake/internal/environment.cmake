# The test properties ENVIRONMENT and ENVIRONMENT_MODIFICATION. They go into the run description, so that a
# program gets the same outside CTest, and a variant gets its benchmark's before its own. The test's regular
# expressions go there too, so that an experiment fails what CTest would.

# A test's properties can be read only in its folder, and the user sets them after our call.
function(_accept_watch_environment test)
  get_property(watching DIRECTORY PROPERTY ACCEPT_WATCHED_TESTS SET)
  set_property(DIRECTORY APPEND PROPERTY ACCEPT_WATCHED_TESTS ${test})
  if(NOT watching AND NOT CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_BINARY_DIR) # There, _accept_finish reads them.
    cmake_language(DEFER CALL cmake_language DEFER CALL _accept_read_environments)
  endif()
endfunction()

# Keeps what the user set in the target's ACCEPT_OWN_<property>.
function(_accept_read_environments)
  get_property(tests DIRECTORY PROPERTY ACCEPT_WATCHED_TESTS)
  set_property(DIRECTORY PROPERTY ACCEPT_WATCHED_TESTS)
  foreach(test IN LISTS tests)
    get_property(is_variant TARGET ${test} PROPERTY ACCEPT_BENCHMARK SET)
    foreach(property FAIL_REGULAR_EXPRESSION PASS_REGULAR_EXPRESSION)
      get_property(value TEST ${test} PROPERTY ${property})
      set_property(TARGET ${test} PROPERTY ACCEPT_OWN_${property} "${value}")
    endforeach()
    foreach(property ENVIRONMENT ENVIRONMENT_MODIFICATION)
      get_property(value TEST ${test} PROPERTY ${property})
      set_property(TARGET ${test} PROPERTY ACCEPT_OWN_${property} "${value}")
      if(is_variant) # Its benchmark's may not be known yet.
        set_property(TEST ${test} PROPERTY ${property} "$<GENEX_EVAL:$<TARGET_PROPERTY:${test},ACCEPT_${property}>>")
      endif()
    endforeach()
  endforeach()
endfunction()

# Sets the target's ACCEPT_<property>, and adds to `settings` the same as arguments of `cmake -E env`.
function(_accept_set_environment target benchmark)
  get_property(values TARGET ${benchmark} PROPERTY ACCEPT_OWN_ENVIRONMENT)
  get_property(changes TARGET ${benchmark} PROPERTY ACCEPT_OWN_ENVIRONMENT_MODIFICATION)
  get_property(program TARGET ${target} PROPERTY ACCEPT_RECORDS)
  if("${program}" STREQUAL "")
    set(program ${target})
  endif()
  if(NOT program STREQUAL benchmark)
    get_property(own_values TARGET ${program} PROPERTY ACCEPT_OWN_ENVIRONMENT)
    get_property(own_changes TARGET ${program} PROPERTY ACCEPT_OWN_ENVIRONMENT_MODIFICATION)
    if(NOT "${changes}" STREQUAL "")
      # CTest applies every change after every value, so the variant's values must follow as changes too.
      _accept_values_as_changes(overrides "${own_values}")
      string(APPEND changes "${overrides}")
    endif()
    foreach(list values changes)
      if(NOT "${own_${list}}" STREQUAL "")
        list(APPEND ${list} "${own_${list}}")
      endif()
    endforeach()
  endif()
  if("${values}${changes}" STREQUAL "")
    return()
  endif()
  set_target_properties(${target} PROPERTIES ACCEPT_ENVIRONMENT "${values}"
                        ACCEPT_ENVIRONMENT_MODIFICATION "${changes}")

  # CTest's `reset` goes back to ENVIRONMENT, and that of `cmake -E env` to what came before it.
  string(REGEX MATCHALL "[A-Za-z0-9_]+=reset:" resets "${changes}")
  list(REMOVE_DUPLICATES resets)
  foreach(reset IN LISTS resets)
    string(REPLACE "reset:" "" assignment "${reset}")
    _accept_values_as_changes(restore "${values}" "(^|:)${assignment}")
    string(REPLACE ";${reset}" ";${reset}${restore}" changes ";${changes}")
    string(REPLACE ">:${reset}" ">:${reset}${restore}" changes "${changes}")
  endforeach()

  _accept_json_items(values_json ${target} ACCEPT_JSON_VALUES "${values}" "")
  _accept_json_items(changes_json ${target} ACCEPT_JSON_CHANGES "${changes}" [["--modify"$<COMMA> ]])
  set(has_both "$<AND:$<BOOL:${values_json}>,$<BOOL:${changes_json}>>")
  set(items "${values_json}$<${has_both}:$<COMMA> >${changes_json}")
  set(settings "${settings}$<$<BOOL:${items}>:  \"environment\": [${items}]$<COMMA>\n>" PARENT_SCOPE)
endfunction()

function(_accept_set_test_expressions target)
  foreach(member fail_regular_expression pass_regular_expression)
    string(TOUPPER ${member} property)
    get_property(expressions TARGET ${target} PROPERTY ACCEPT_OWN_${property})
    if(NOT "${expressions}" STREQUAL "")
      _accept_json_items(items ${target} ACCEPT_JSON_${property} "${expressions}" "")
      set(settings "${settings}  \"${member}\": [${items}],\n")
    endif()
  endforeach()
  set(settings "${settings}" PARENT_SCOPE)
endfunction()

# Gives ";NAME=set:value" for each NAME=value, or for those that match a pattern that follows.
function(_accept_values_as_changes result values)
  set(changes "")
  foreach(value IN LISTS values)
    if(value MATCHES "${ARGN}" AND value MATCHES "^([^=]+)=(.*)$")
      string(REPLACE ";" "\\;" change "${CMAKE_MATCH_1}=set:${CMAKE_MATCH_2}")
      string(APPEND changes ";${change}")
    endif()
  endforeach()
  set(${result} "${changes}" PARENT_SCOPE)
endfunction()

# A generator expression for the items of `words` as JSON strings, each after `prefix`. The words go through a
# property of the target, where their commas and angle brackets are not taken for the expression's own.
function(_accept_json_items result target property words prefix)
  _accept_escape_json(words "${words}")
  string(REPLACE "\\u005c;" "\\u003b" words "${words}") # In a list, \; is a semicolon within an item.
  set_target_properties(${target} PROPERTIES ${property} "${words}")
  set(list "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},${property}>>")
  set(joined "$<JOIN:${list},\"$<COMMA> ${prefix}\">")
  set(${result} "$<$<NOT:$<STREQUAL:${joined},>>:${prefix}\"${joined}\">" PARENT_SCOPE)
endfunction()
