# Training uses uniformly random colours, since one photograph lacks many of the colours of another.
accept_add_benchmark(kmeans SOURCES kmeans.cpp
  INPUTS noise.ppm ../images/coffee.ppm
  ARGS noise.ppm 128 1 TEST_ARGS ../images/coffee.ppm 6 3
  METRIC image-difference OUTPUT clustered.ppm MAX_ERROR 0.02)
accept_add_network(distance FILE distance.network TRAIN_ON kmeans TOPOLOGY 6 8 4 1
  TRAIN_OPTIONS --activation sigmoid --effort 3)
target_link_libraries(kmeans PRIVATE distance)

accept_add_variant(kmeans cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(kmeans opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(kmeans sim NPU sim)
accept_add_variant(kmeans fpga NPU fpga WITHOUT_LABELS npu)
accept_run_on_zynq(kmeans)
