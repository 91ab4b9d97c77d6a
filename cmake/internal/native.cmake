# Defines Accept::accept, the program that runs on this machine whatever the project is built for.
#
# An installed package has it. From a source tree it is built as a project of its own, in ACCEPT_NATIVE_DIR,
# which builds for several platforms can share.

# The command that configures a project for this machine. The environment may be set up for the cross compiler.
function(_accept_native_cmake result)
  set(${result} "${CMAKE_COMMAND}" -E env --unset=CMAKE_TOOLCHAIN_FILE --unset=CC --unset=CXX --unset=CFLAGS
      --unset=CXXFLAGS --unset=LDFLAGS "${CMAKE_COMMAND}" -G "${CMAKE_GENERATOR}" PARENT_SCOPE)
endfunction()

function(_accept_add_native_program)
  cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../..")
  add_executable(Accept::accept IMPORTED GLOBAL)
  if(NOT EXISTS "${root}/ctest")
    cmake_path(SET program NORMALIZE "${root}/../../bin/accept")
    if(NOT EXISTS "${program}")
      message(FATAL_ERROR "${program} is missing. Install Accept again, and move only its whole prefix.")
    endif()
    set_property(TARGET Accept::accept PROPERTY IMPORTED_LOCATION "${program}")
    return()
  endif()

  set(ACCEPT_NATIVE_DIR "${CMAKE_BINARY_DIR}/accept-native" CACHE PATH "Where the accept program is built")
  set(folder "${ACCEPT_NATIVE_DIR}")
  file(MAKE_DIRECTORY "${folder}")
  _accept_native_cmake(native_cmake)
  set(configure flock "${folder}" ${native_cmake} -S "${root}" -B "${folder}" -DACCEPT_BUILD_BENCHMARKS=OFF)
  if(NOT EXISTS "${folder}/cmake_install.cmake")
    message(STATUS "Configuring the accept program in ${folder}")
    execute_process(COMMAND ${configure} OUTPUT_QUIET ERROR_VARIABLE errors RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "The accept program cannot be built on this machine:\n${errors}")
    endif()
  endif()

  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(program "${folder}/bin/accept")
  # The first command serves if the folder is deleted later.
  add_custom_target(accept-native ALL
    COMMAND sh -c [[test -e "$0" || "$@"]] "${folder}/cmake_install.cmake" ${configure}
    COMMAND flock "${folder}" "${CMAKE_COMMAND}" --build "${folder}" --target accept --parallel ${cores}
    BYPRODUCTS "${program}" COMMENT "Building the accept program" USES_TERMINAL VERBATIM)
  set_property(TARGET Accept::accept PROPERTY IMPORTED_LOCATION "${program}")
  add_dependencies(Accept::accept accept-native)
endfunction()

if(NOT TARGET Accept::accept)
  _accept_add_native_program()
endif()
