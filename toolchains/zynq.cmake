# GCC for a bare-metal Zynq-7000.
include("${CMAKE_CURRENT_LIST_DIR}/zynq-platform.cmake")

set(CMAKE_C_COMPILER "${ACCEPT_GCC}")
set(CMAKE_CXX_COMPILER "${ACCEPT_GXX}")
set(CMAKE_ASM_COMPILER "${ACCEPT_GCC}")
