# A program for a Xilinx BSP. The BSP here is a stand-in, which the test compiles into bsp/lib/libxil.a.
cmake_minimum_required(VERSION 3.25)
project(WithBsp C)
find_package(Accept REQUIRED)

accept_add_benchmark(good SOURCES main.c ARGS good EXIT_CODE 5)
accept_add_benchmark(fault SOURCES main.c ARGS fault)
accept_add_benchmark(hang SOURCES main.c ARGS hang TIMEOUT 0.05)
foreach(benchmark good fault hang)
  accept_run_on_zynq(${benchmark})
endforeach()
