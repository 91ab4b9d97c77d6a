if(NOT TARGET Accept::opencl)
  return()
endif()

accept_add_benchmark(vadd SOURCES vadd.cpp ARGS --verify EXPECT PASSED SKIP_CODE 77 LABELS opencl)
accept_embed_source(vadd vadd.cl)
target_link_libraries(vadd PRIVATE Accept::harness Accept::opencl)
