# One program that does to its files what its arguments say.
cmake_minimum_required(VERSION 3.25)
project(FileSteps C)
find_package(Accept REQUIRED)

add_library(steps_code OBJECT steps.c)
target_link_libraries(steps_code PUBLIC Accept::runtime)
add_executable(steps)
target_link_libraries(steps PRIVATE steps_code)
add_test(NAME plain-a COMMAND steps w a.txt A)
add_test(NAME plain-b COMMAND steps w b.txt B)
add_test(NAME plain-absolute COMMAND steps w "${PROJECT_BINARY_DIR}/absolute.txt" C)

foreach(program calls own_names)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE Accept::runtime)
endforeach()

include(CheckFunctionExists)
check_function_exists(system HAS_SYSTEM)
add_executable(shell EXCLUDE_FROM_ALL shell.c)
target_link_libraries(shell PRIVATE Accept::runtime)

accept_add_benchmark(bench SOURCES $<TARGET_OBJECTS:steps_code>
  ARGS w out.txt result w "${PROJECT_BINARY_DIR}/bench.txt" absolute)
accept_run_on_zynq(bench)

accept_add_benchmark(variables SOURCES $<TARGET_OBJECTS:steps_code> ARGS variables)
accept_run_on_zynq(variables)
set_tests_properties(variables PROPERTIES ENVIRONMENT "GAIN=3 0" ENVIRONMENT_MODIFICATION "GAIN=string_append:1")
