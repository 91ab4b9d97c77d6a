# GCC for a bare-metal Zynq-7000.
include("${CMAKE_CURRENT_LIST_DIR}/zynq-platform.cmake")

# With the stack probed, a frame of any size meets its end, and cannot leap over it.
set(CMAKE_C_COMPILER "${ACCEPT_GCC}" ${ACCEPT_FLAGS} -fstack-clash-protection)
set(CMAKE_CXX_COMPILER "${ACCEPT_GXX}" ${ACCEPT_FLAGS} -fstack-clash-protection)
