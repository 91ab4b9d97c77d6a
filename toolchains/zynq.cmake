# GCC for a bare-metal Zynq-7000.
cmake_policy(PUSH)
cmake_policy(VERSION 3.25...4.1)
set(ACCEPT_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_FILE}")
include("${CMAKE_CURRENT_LIST_DIR}/zynq-platform.cmake")

# With the stack probed, a frame of any size meets its end, and cannot leap over it.
set(CMAKE_C_COMPILER "${ACCEPT_GCC}" ${ACCEPT_FLAGS} -fstack-clash-protection)
set(CMAKE_CXX_COMPILER "${ACCEPT_GXX}" ${ACCEPT_FLAGS} -fstack-clash-protection)
foreach(language C CXX)
  set(CMAKE_${language}_COMPILE_OBJECT "<CMAKE_${language}_COMPILER> ${ACCEPT_GCC_COMPILE}")
  set(CMAKE_${language}_LINK_EXECUTABLE
      "<CMAKE_${language}_COMPILER> <FLAGS> <CMAKE_${language}_LINK_FLAGS> ${ACCEPT_GCC_LINK}")
endforeach()
find_program(COVERAGE_COMMAND "${ACCEPT_TOOLCHAIN_PREFIX}gcov")
cmake_policy(POP)
