accept_add_benchmark(inversek2j SOURCES inversek2j.cpp
  ARGS 10000 1 TEST_ARGS 2048 2
  METRIC row-relative-error OUTPUT angles.txt MAX_ERROR 0.035)
accept_add_network(ik FILE ik.network TRAIN_ON inversek2j TOPOLOGY 2 8 2)
target_link_libraries(inversek2j PRIVATE ik)

accept_add_variant(inversek2j cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(inversek2j opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(inversek2j sim NPU sim)
accept_add_variant(inversek2j fpga NPU fpga)
accept_run_on_zynq(inversek2j)
