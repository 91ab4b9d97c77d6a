# Our kernels beside other libraries, each pair in one run. These need the peers' packages.
add_subdirectory(experiments)
add_subdirectory(gpu)
add_subdirectory(networks)
add_subdirectory(reduction)
if(NOT ACCEPT_ZYNQ)
  add_subdirectory(runner)
  add_subdirectory(training)
endif()
