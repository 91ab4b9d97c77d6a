accept_add_benchmark(sobel SOURCES sobel.cpp
  INPUTS ../images/astronaut.ppm ../images/coffee.ppm
  ARGS ../images/astronaut.ppm TEST_ARGS ../images/coffee.ppm
  METRIC image-difference OUTPUT edges.pgm MAX_ERROR 0.012)
accept_add_network(gradient FILE gradient.network TRAIN_ON sobel TOPOLOGY 9 8 1
  TRAIN_OPTIONS --activation relu)
target_link_libraries(sobel PRIVATE gradient)

accept_add_variant(sobel cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(sobel opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(sobel sim NPU sim)
accept_add_variant(sobel fpga NPU fpga WITHOUT_LABELS npu)
accept_run_on_zynq(sobel)
