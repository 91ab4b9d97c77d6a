# The fixtures that the tests share, and the table that follows them.

function(_accept_add_fixtures tests)
  add_custom_target(accept-programs)
  add_dependencies(accept-programs Accept::accept ${tests})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  # The build gets a signal when CTest dies, and passes it on to the compilers.
  add_test(NAME accept.build
           COMMAND setpriv --pdeathsig TERM setsid --wait
                   sh -c [[trap 'trap - TERM; kill 0' TERM INT; "$@" & wait $!]] sh
                   flock "${CMAKE_BINARY_DIR}"
                   "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target accept-programs --parallel ${cores})
  set_tests_properties(accept.build PROPERTIES FIXTURES_SETUP accept.built RUN_SERIAL TRUE TIMEOUT 10000000)

  if(ACCEPT_ZYNQ)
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
