# The programs that measure.py experiments on.
cmake_minimum_required(VERSION 3.25)
project(Subjects C)
find_package(Accept REQUIRED)

# EDITION changes the program's file and nothing that it does, as most commits do.
accept_add_benchmark(work SOURCES work.c)
target_compile_definitions(work PRIVATE STEPS=${STEPS} EDITION=${EDITION})
accept_run_on_zynq(work)

if(MANY)
  string(REPEAT "0123456789" 1000000 ten_megabytes)
  file(WRITE "${PROJECT_BINARY_DIR}/input.txt" "${ten_megabytes}")
  accept_add_benchmark(empty SOURCES work.c)
  accept_add_benchmark(empty_with_input SOURCES work.c INPUTS input.txt)
  foreach(benchmark RANGE 9)
    accept_add_benchmark(many${benchmark} SOURCES work.c METRIC rmse)
    accept_add_variant(many${benchmark} edition SWEEP EDITION 1 2 3 4 5 6 7 8 9)
  endforeach()
endif()
