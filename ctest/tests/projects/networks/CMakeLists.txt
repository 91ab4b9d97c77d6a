# Checks every *.network in this folder against doubles. The test writes those files.
cmake_minimum_required(VERSION 3.25)
project(Networks C)
find_package(Accept REQUIRED)

accept_add_benchmark(compare SOURCES compare.c)
accept_run_on_zynq(compare)

file(GLOB files *.network)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  accept_add_network(${name} FILE "${file}")
  target_link_libraries(compare PRIVATE ${name})
  target_compile_options(compare PRIVATE "SHELL:-include ${name}_network.h")
  list(APPEND networks &${name}_network)
endforeach()
list(JOIN networks "," networks)
target_compile_definitions(compare PRIVATE "NETWORKS=${networks}")
