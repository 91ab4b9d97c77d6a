# GCC for a bare-metal Zynq-7000.
include("${CMAKE_CURRENT_LIST_DIR}/zynq-platform.cmake")

set(CMAKE_C_COMPILER "${ACCEPT_GCC}")
set(CMAKE_CXX_COMPILER "${ACCEPT_GXX}")
set(CMAKE_ASM_COMPILER "${ACCEPT_GCC}")

# A frame of any size then meets the end of the stack, and cannot leap over it.
string(APPEND CMAKE_C_FLAGS_INIT " -fstack-clash-protection")
string(APPEND CMAKE_CXX_FLAGS_INIT " -fstack-clash-protection")
