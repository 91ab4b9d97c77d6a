# The fixtures that the tests share, and the table that follows them.

function(_accept_add_fixtures tests)
  add_custom_target(accept-program)
  add_dependencies(accept-program Accept::accept)
  add_custom_target(accept-programs)
  add_dependencies(accept-programs accept-program ${tests})
  set(build "$<TARGET_FILE:Accept::accept>" build "${CMAKE_BINARY_DIR}")
  get_target_property(is_installed Accept::accept IMPORTED)
  if(TARGET accept-native OR NOT is_installed)
    # The program has to be built first. That build gets a signal when CTest dies, and passes it on to the compilers.
    # If it fails, each test says so.
    list(PREPEND build setpriv --pdeathsig TERM setsid --wait sh -c [[
      trap 'trap - TERM && kill 0' TERM INT
      flock "$3" "$0" --build "$3" --target accept-program --parallel "$(nproc)" &
      wait $!
      exec "$@"]] "${CMAKE_COMMAND}")
  endif()
  add_test(NAME accept.build COMMAND ${build})
  set_tests_properties(accept.build PROPERTIES FIXTURES_SETUP accept.built RUN_SERIAL TRUE TIMEOUT 10000000)

  if(ACCEPT_BARE_METAL)
    _accept_boards_file(boards)
    add_test(NAME accept.open COMMAND Accept::accept hold ${boards})
    add_test(NAME accept.release COMMAND Accept::accept release ${boards})
    set_tests_properties(accept.open PROPERTIES FIXTURES_REQUIRED accept.built FIXTURES_SETUP accept.boards)
    set_tests_properties(accept.release PROPERTIES FIXTURES_REQUIRED accept.built FIXTURES_CLEANUP accept.boards)
  endif()

  # CTest hides the output of tests that pass, so the table comes after them all.
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/accept-runs/summary.cmake" CONTENT "list(APPEND CTEST_CUSTOM_POST_TEST
  [==[\"$<TARGET_FILE:Accept::accept>\" summary \"${CMAKE_BINARY_DIR}\"]==])\n")
  _accept_hook_summary("${CMAKE_BINARY_DIR}")
endfunction()

# Makes a CTest that starts in `folder` print the table. The project's own CTestCustom.cmake is kept.
function(_accept_hook_summary folder)
  set(hook "include([==[${CMAKE_BINARY_DIR}/accept-runs/summary.cmake]==] OPTIONAL)\n")
  set(custom "")
  if(EXISTS "${folder}/CTestCustom.cmake")
    file(READ "${folder}/CTestCustom.cmake" custom)
  endif()
  string(REGEX REPLACE "include[^\n]*/accept-runs/summary.cmake[^\n]*\n" "" custom "${custom}")
  file(WRITE "${folder}/CTestCustom.cmake" "${hook}${custom}")
endfunction()
