# The machine that runs CMake. Its programs are Linux processes.
_accept_declare_platform("the host")

target_sources(accept_port PRIVATE host/port.cpp host/signals.cpp)
target_include_directories(accept_port SYSTEM PUBLIC app_mk/npu/include app_mk/xilinx)
target_link_options(accept_runtime INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:--wrap=_exit,--wrap=_Exit>")
set_property(TARGET accept_port PROPERTY POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
