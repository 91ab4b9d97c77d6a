# CTest's side: one test for each run description.

# Does nothing if the target has its test already.
function(_accept_add_test target)
  get_property(added TARGET ${target} PROPERTY ACCEPT_HAS_TEST)
  if(added)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY ACCEPT_HAS_TEST TRUE)
  set_property(GLOBAL APPEND PROPERTY ACCEPT_TESTS ${target})

  get_property(labels TARGET ${target} PROPERTY ACCEPT_LABELS)
  get_property(benchmark TARGET ${target} PROPERTY ACCEPT_BENCHMARK)
  set(required accept.built accept.boards)
  if("${benchmark}" STREQUAL "")
    _accept_add_description(${target})
  else()
    list(APPEND required accept.ran.${benchmark})
  endif()
  _accept_description_file(description ${target})
  add_test(NAME ${target} COMMAND Accept::accept test "${description}")
  # The `accept` program keeps the time limits, so that waiting for a board counts against none.
  set_tests_properties(${target} PROPERTIES LABELS "${labels}" FIXTURES_REQUIRED "${required}"
                       FIXTURES_SETUP accept.ran.${target} SKIP_RETURN_CODE 77 TIMEOUT 10000000)
  _accept_watch_environment(${target})
endfunction()
