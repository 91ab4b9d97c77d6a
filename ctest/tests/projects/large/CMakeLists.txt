cmake_minimum_required(VERSION 3.25)
project(Large C)
find_package(Accept REQUIRED)

# Sending the output takes longer than this, and must not be taken for a hang.
accept_add_benchmark(sample SOURCES sample.c ARGS input.bin output.bin INPUTS input.bin TIMEOUT 1)
accept_run_on_zynq(sample)
