accept_add_benchmark(jmeint SOURCES jmeint.cpp
  ARGS 2000000 1 TEST_ARGS 8192 2
  METRIC miss-rate OUTPUT meets.u8 MAX_ERROR 0.1)
accept_add_network(overlap FILE overlap.network TRAIN_ON jmeint TOPOLOGY 18 64 32 2
  TRAIN_OPTIONS --activation relu --metric miss-rate --effort 4)
target_link_libraries(jmeint PRIVATE overlap)

accept_add_variant(jmeint cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(jmeint opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(jmeint sim NPU sim)
accept_add_variant(jmeint fpga NPU fpga WITHOUT_LABELS npu)
accept_run_on_zynq(jmeint)
