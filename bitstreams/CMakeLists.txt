# The NPU's hardware, as part of the user's build. It gives the spec to the runtime's accept_npu_spec, and defines:
#   accept-npu-rtl    the RTL that runs beside the emulator; only for an fpga variant, and with Verilator
#   npu-synthesis     prints the size and logic depth, with Yosys
#   npu-bitstream     builds npu.xsa, with Vivado

set(ACCEPT_NPU_SPEC "" CACHE FILEPATH "A JSON file that overrides keys of the NPU's spec")
set(ACCEPT_VIVADO_BOARD zedboard CACHE STRING "The board that npu-bitstream is for, as Vivado names it")

include(spec.cmake)
set(spec "${ACCEPT_NPU_SPEC}")
if(spec)
  cmake_path(ABSOLUTE_PATH spec BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
endif()
set(spec_folder "${CMAKE_BINARY_DIR}/accept-npu")
_accept_generate_npu_spec("${spec}" "${spec_folder}")

target_include_directories(accept_npu_spec INTERFACE "${spec_folder}")

add_custom_target(npu-synthesis
  "${CMAKE_COMMAND}" "-DSPEC_FOLDER=${spec_folder}" -P "${CMAKE_CURRENT_SOURCE_DIR}/yosys/report.cmake"
  USES_TERMINAL VERBATIM)
add_custom_target(npu-bitstream
  sh -c [[command -v vivado || { echo "vivado is not on PATH. Source Vivado's settings64.sh."; exit 1; }]]
  COMMAND vivado -mode batch -source "${CMAKE_CURRENT_SOURCE_DIR}/vivado/build.tcl"
          -tclargs "${ACCEPT_VIVADO_BOARD}"
  WORKING_DIRECTORY "${spec_folder}" USES_TERMINAL VERBATIM)

include(simulation/rtl_library.cmake)

# Adds accept-npu-rtl. Only a project with an fpga variant pays for asking Verilator its version.
function(_accept_add_npu_rtl)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  get_property(spec_folder TARGET accept_npu_spec PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  _accept_find_verilator(why_not)
  add_custom_target(accept-npu-rtl)
  if(why_not)
    set_property(TARGET accept-npu-rtl PROPERTY ACCEPT_SKIP_EMULATED "${why_not}")
    return()
  endif()

  set(folder "${spec_folder}/simulation")
  file(GLOB sources "${here}/rtl/*" "${here}/simulation/*" "${here}/../runtime/npu/fpga/*.hpp"
       "${here}/../runtime/zynq/block.hpp")
  _accept_native_cmake(native_cmake)
  add_custom_command(OUTPUT "${folder}/accept-npu-rtl"
    COMMAND ${native_cmake} -S "${here}/simulation" -B "${folder}" --log-level=WARNING
            "-DSPEC_FOLDER=${spec_folder}" "-DACCEPT_VERILATOR=${ACCEPT_VERILATOR}"
    COMMAND "${CMAKE_COMMAND}" --build "${folder}" --parallel 2
    COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/accept-npu-rtl"
    DEPENDS ${sources} "${spec_folder}/npu_spec.vh" "${spec_folder}/hardware/spec.hpp"
    COMMENT "Building the NPU's RTL with Verilator" VERBATIM)
  target_sources(accept-npu-rtl PRIVATE "${folder}/accept-npu-rtl")
  set_property(TARGET accept-npu-rtl PROPERTY ACCEPT_COSIMULATOR "${folder}/accept-npu-rtl")
endfunction()

# An fpga variant needs a bitstream on a board, and the RTL on the emulator.
function(_accept_use_npu_rtl target)
  if(NOT TARGET accept-npu-rtl)
    _accept_add_npu_rtl()
  endif()
  set_property(TARGET ${target} PROPERTY ACCEPT_NEEDS_DESIGN TRUE)
  foreach(property ACCEPT_COSIMULATOR ACCEPT_SKIP_EMULATED)
    get_property(value TARGET accept-npu-rtl PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} "${value}")
  endforeach()
  add_dependencies(${target} accept-npu-rtl)
endfunction()
_accept_add_backend_hook(fpga _accept_use_npu_rtl)
