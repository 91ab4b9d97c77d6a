accept_add_benchmark(blackscholes SOURCES blackscholes.cpp
  ARGS 100000 1 TEST_ARGS 4096 2
  METRIC mean-relative-error OUTPUT prices.f32 MAX_ERROR 0.039)
accept_add_network(price FILE price.network TRAIN_ON blackscholes TOPOLOGY 6 20 1
  TRAIN_OPTIONS --activation sigmoid --metric mean-relative-error)
target_link_libraries(blackscholes PRIVATE price)

accept_add_variant(blackscholes cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(blackscholes opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(blackscholes sim NPU sim)
accept_add_variant(blackscholes fpga NPU fpga WITHOUT_LABELS npu)
accept_run_on_zynq(blackscholes)
