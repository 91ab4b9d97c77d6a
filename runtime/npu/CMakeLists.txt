# Accept::npu offers accept/npu.h. What stands behind it is chosen by the executable's property ACCEPT_NPU:
#   unset    accept_npu_map is precise, and accept_npu_run uses `cpu`
#   record   the same, and the rows of accept_npu_map are saved for training
#   <name>   both calls use the back end Accept::npu_<name>

add_library(accept_npu_headers INTERFACE)
target_include_directories(accept_npu_headers INTERFACE include)

# A part of the NPU runtime: optimised whatever the build type, and with no need for libstdc++.
function(_accept_add_npu_library target)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${target} PUBLIC accept_npu_headers PRIVATE Accept::runtime)
  target_compile_options(${target} PRIVATE -O2 $<$<NOT:$<BOOL:${ACCEPT_WARNINGS}>>:-w>)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS ON UNITY_BUILD OFF)
  if(NOT ACCEPT_ZYNQ)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

# accept_add_npu_backend(<name> <source>...)
#
# Defines accept_npu_<name> and Accept::npu_<name>. The sources define accept_npu_backend_run.
function(accept_add_npu_backend name)
  _accept_add_npu_library(accept_npu_${name} ${ARGN})
  add_library(Accept::npu_${name} ALIAS accept_npu_${name})
  set_property(GLOBAL APPEND PROPERTY ACCEPT_NPU_BACKENDS ${name})
endfunction()

# accept_add_npu_check(<name> <source>)
#
# Lets the back end <name> refuse a network at build time. The source is compiled once for each network of an
# executable that uses the back end, with the back end's public usage requirements. After
# `#include ACCEPT_MLP_HEADER` it can static_assert on the constexpr accept_mlp `Accept::network::kMlp`.
function(accept_add_npu_check name source)
  cmake_path(ABSOLUTE_PATH source)
  set_property(TARGET accept_npu_${name} PROPERTY ACCEPT_NPU_CHECK "${source}")
  set_property(TARGET accept_npu_headers APPEND PROPERTY ACCEPT_CHECKED_BACKENDS ${name})
endfunction()

foreach(mode PRECISE OFFLOAD RECORD)
  string(TOLOWER accept_npu_front_${mode} front)
  _accept_add_npu_library(${front} front.cpp)
  target_compile_definitions(${front} PRIVATE ACCEPT_NPU_MODE=ACCEPT_NPU_${mode})
endforeach()
target_sources(accept_npu_front_record PRIVATE record/recorder.cpp)

set(choice "$<TARGET_PROPERTY:ACCEPT_NPU>")
set(unset "$<STREQUAL:${choice},>")
set(records "$<STREQUAL:${choice},record>")
set(front "accept_npu_front_$<IF:${unset},precise,$<IF:${records},record,offload>>")
add_library(accept_npu INTERFACE)
add_library(Accept::npu ALIAS accept_npu)
# A shared library carries a precise front of its own. Only objects, not archives, are sure to override it.
target_link_libraries(accept_npu INTERFACE
  accept_npu_headers ${front} $<$<NOT:${unset}>:$<TARGET_OBJECTS:${front}>>
  accept_npu_$<IF:$<OR:${unset},${records}>,cpu,${choice}>)

add_subdirectory(cpu)
add_subdirectory(opencl)
add_subdirectory(hardware)
add_subdirectory(sim)
add_subdirectory(streaming)
if(ACCEPT_ZYNQ)
  add_subdirectory(fpga)
  add_subdirectory(snnap)
else()
  set_property(GLOBAL PROPERTY ACCEPT_NPU_BACKENDS_ELSEWHERE fpga snnap)
endif()
