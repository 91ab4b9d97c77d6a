accept_add_benchmark(fft SOURCES fft.cpp
  ARGS 1024 1 TEST_ARGS 4096 2
  METRIC mean-relative-error OUTPUT spectrum.f32 MAX_ERROR 0.001)
accept_add_network(twiddle FILE twiddle.network TRAIN_ON fft TOPOLOGY 1 4 4 2
  TRAIN_OPTIONS --activation sigmoid --effort 3)
target_link_libraries(fft PRIVATE twiddle)

accept_add_variant(fft cpu NPU cpu)
if(TARGET Accept::npu_opencl)
  accept_add_variant(fft opencl NPU opencl SKIP_CODE 77 LABELS opencl)
endif()
accept_add_variant(fft sim NPU sim)
accept_add_variant(fft fpga NPU fpga WITHOUT_LABELS npu)
accept_run_on_zynq(fft)
