# All that is timed is in the libraries, so these programs are compiled for a quick build.
accept_add_benchmark(reduction SOURCES reduction.cpp
  ARGS --verify --rep 1 --warmup 0 EXPECT PASSED TIMEOUT 300 LABELS reduction)
target_compile_options(reduction PRIVATE -Og)
target_link_libraries(reduction PRIVATE Accept::harness Accept::reduce)
accept_run_on_zynq(reduction)

if(TARGET Accept::opencl)
  accept_add_benchmark(reduction_opencl SOURCES reduction_opencl.cpp
    ARGS --verify --size 1000003 EXPECT PASSED TIMEOUT 300 SKIP_CODE 77 LABELS reduction opencl)
  target_compile_options(reduction_opencl PRIVATE -Og)
  target_link_libraries(reduction_opencl PRIVATE Accept::harness Accept::opencl_sum)
endif()
