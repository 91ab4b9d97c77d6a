# Synthesises the NPU with Yosys and prints its size and depth. The full reports stay in the spec's folder.
#
#   cmake -DSPEC_FOLDER=<folder of npu_spec.vh> -P report.cmake
#
# Sets `luts`, `dsps`, `block_rams` and `picoseconds` for a script that includes it.
cmake_policy(VERSION 3.25)

find_program(yosys yosys)
if(NOT yosys)
  message(FATAL_ERROR "Yosys was not found. Install the package yosys.")
endif()
file(GLOB rtl "${CMAKE_CURRENT_LIST_DIR}/../rtl/*.v" "${CMAKE_CURRENT_LIST_DIR}/../rtl/*.sv")
execute_process(
  COMMAND "${yosys}" -qq -l yosys.log -f "verilog -sv" -s "${CMAKE_CURRENT_LIST_DIR}/synthesize.ys" ${rtl}
  WORKING_DIRECTORY "${SPEC_FOLDER}" COMMAND_ERROR_IS_FATAL ANY)

# Sums the counts of the cells whose type matches. Yosys has printed the count on either side of the type.
function(count_cells variable type)
  file(STRINGS "${SPEC_FOLDER}/cells.txt" lines REGEX "^ +([0-9]+ +(${type})|(${type}) +[0-9]+)$")
  list(TRANSFORM lines REPLACE " (${type})" "")
  list(APPEND lines 0)
  list(JOIN lines + sum)
  math(EXPR sum "${sum}")
  set(${variable} ${sum} PARENT_SCOPE)
endfunction()

# The number that follows <text> in a report.
function(read_number variable report text)
  file(READ "${SPEC_FOLDER}/${report}" content)
  if(NOT content MATCHES "${text}([0-9]+)")
    message(FATAL_ERROR "${SPEC_FOLDER}/${report} is not a report that this script can read.")
  endif()
  set(${variable} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

count_cells(logic "LUT[1-6]|INV|SRL[A-Z0-9]+")
count_cells(small_rams "RAM[0-9][A-Z0-9]+")
count_cells(flip_flops "FD[A-Z]+")
count_cells(dsps DSP48E1)
count_cells(half_blocks RAMB18E1)
count_cells(whole_blocks RAMB36E1)
math(EXPR luts "${logic} + 4 * ${small_rams}")
math(EXPR block_rams "${whole_blocks} + (${half_blocks} + 1) / 2")
read_number(depth depth.txt "length=")
read_number(lut_depth lut_depth.txt "length=")
read_number(picoseconds timing.txt "arrival time in '[a-z_]+' is ")

message(STATUS "${luts} LUTs, ${flip_flops} flip-flops, ${dsps} DSP slices, ${block_rams} block RAMs")
message(STATUS "Logic depth: ${depth} cells with carry chains, ${lut_depth} LUTs and multiplexers without")
message(STATUS "Slowest path: ${picoseconds} ps in the cells alone, without routing")
