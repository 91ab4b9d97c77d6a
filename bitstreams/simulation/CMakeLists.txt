# accept-npu-rtl, the RTL that runs beside the emulator. A cross build builds this project natively.
cmake_minimum_required(VERSION 3.25)
project(AcceptNpuRtl CXX)

include(rtl_library.cmake)
_accept_add_rtl_library(accept_npu_rtl "${SPEC_FOLDER}")

add_executable(accept-npu-rtl cosimulator.cpp)
target_include_directories(accept-npu-rtl PRIVATE ../../runtime)
target_link_libraries(accept-npu-rtl PRIVATE accept_npu_rtl)
