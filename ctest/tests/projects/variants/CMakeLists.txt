cmake_minimum_required(VERSION 3.25)
project(Variants C)
find_package(Accept REQUIRED)

accept_add_benchmark(scale SOURCES scale.c ARGS 1 TEST_ARGS 100 METRIC mean_relative_error OUTPUT stdout.txt
                     LABELS mine)
accept_run_on_zynq(scale)
accept_add_variant(scale near DEFINITIONS FACTOR=1.05 LABELS extra)
accept_add_variant(scale far DEFINITIONS FACTOR=1.5)
accept_add_variant(scale allowed DEFINITIONS FACTOR=1.5 MAX_ERROR .6)
accept_add_variant(scale nan DEFINITIONS FACTOR=NAN MAX_ERROR 1)
accept_add_variant(scale short OPTIONS -DSHORT MAX_ERROR 1)
accept_add_variant(scale idle NPU cpu)
add_subdirectory(library)

# Variants get these too, though they come later.
target_compile_definitions(scale PRIVATE FACTOR=1)
target_sources(scale PRIVATE late.c)
target_link_libraries(scale PRIVATE offset)

accept_add_benchmark(judged SOURCES scale.c late.c ARGS 100 EVAL eval.py MAX_ERROR 0.3)
target_compile_definitions(judged PRIVATE FACTOR=1)
target_link_libraries(judged offset)
accept_add_variant(judged quarter DEFINITIONS FACTOR=1.25)
accept_add_variant(judged broken DEFINITIONS FACTOR=0)
accept_add_variant(judged untested)
accept_run_on_zynq(judged.quarter BOARD zedboard)
accept_run_on_zynq(judged.broken BOARD zedboard)
