# What must hold of tasklets and sums on every platform.
cmake_minimum_required(VERSION 3.25)
project(Portable CXX)
find_package(Accept REQUIRED)

accept_add_benchmark(portable SOURCES portable.cpp EXPECT "all held" TIMEOUT 300)
target_compile_options(portable PRIVATE -Og)
target_link_libraries(portable PRIVATE Accept::reduce)
accept_run_on_zynq(portable)
