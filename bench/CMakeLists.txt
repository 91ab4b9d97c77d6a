# One folder a benchmark, each written as a user of the package would write it.
add_subdirectory(reduction)
add_subdirectory(vadd)

option(ACCEPT_BUILD_PEERS "Build the comparisons with other libraries in bench/peers" OFF)
if(ACCEPT_BUILD_PEERS)
  add_subdirectory(peers)
endif()
