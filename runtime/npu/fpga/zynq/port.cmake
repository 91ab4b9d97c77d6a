target_sources(accept_npu_fpga PRIVATE zynq/board_bus.cpp zynq/buses.cpp zynq/emulated_bus.cpp)
