# The test builds pass.cpp into pass.so first.
cmake_minimum_required(VERSION 3.25)
project(WithPlugin C)
find_package(Accept REQUIRED)

accept_add_benchmark(answer SOURCES answer.c METRIC mean-relative-error)
accept_add_variant(answer rounded OPTIONS "-fpass-plugin=${PROJECT_SOURCE_DIR}/pass.so")
accept_run_on_zynq(answer)
