accept_add_benchmark(jpeg SOURCES jpeg.cpp
  INPUTS ../images/astronaut.ppm ../images/coffee.ppm
  ARGS ../images/astronaut.ppm 1 TEST_ARGS ../images/coffee.ppm
  METRIC image-difference OUTPUT decoded.pgm MAX_ERROR 0.019)
accept_add_network(dct FILE dct.network TRAIN_ON jpeg TOPOLOGY 64 32 64
  TRAIN_OPTIONS --activation linear)
target_link_libraries(jpeg PRIVATE dct)

accept_add_variant(jpeg cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(jpeg opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(jpeg sim NPU sim)
accept_add_variant(jpeg fpga NPU fpga WITHOUT_LABELS npu)
accept_run_on_zynq(jpeg)
