# The published shapes come first. The kernel was not tuned for the others.
set(shapes 2_8_2 9_8_1 6_20_1 1_4_4_2 18_32_8_2 64_16_64 6_8_4_1 3_5_3 7_13_11_5 30_100_10 96_96_96)

find_package(Eigen3 REQUIRED NO_MODULE)
find_library(FANN_LIBRARY floatfann REQUIRED)
find_library(XNNPACK_LIBRARY XNNPACK REQUIRED)

add_executable(peers_random_network random_network.cpp)
target_link_libraries(peers_random_network PRIVATE "${FANN_LIBRARY}")

add_executable(peers_networks host.cpp eigen.cpp xnnpack.cpp)
target_link_libraries(peers_networks PRIVATE Accept::runtime Eigen3::Eigen "${FANN_LIBRARY}" "${XNNPACK_LIBRARY}")
set_property(SOURCE eigen.cpp PROPERTY COMPILE_OPTIONS -O3 -march=native -DNDEBUG -w)

set(includes "")
set(entries "")
foreach(shape IN LISTS shapes)
  string(REPLACE "_" ";" widths ${shape})
  add_custom_command(OUTPUT ${shape}.net COMMAND peers_random_network ${shape}.net ${widths} VERBATIM)
  accept_add_network(peer_${shape} FILE ${shape}.net)
  target_link_libraries(peers_networks PRIVATE peer_${shape})
  list(JOIN widths ", " widths)
  string(APPEND includes "#include <peer_${shape}_network.h>\n")
  string(APPEND entries " X(${shape}, ${widths})")
endforeach()
file(CONFIGURE OUTPUT shapes.hpp CONTENT "@includes@#define FOR_EACH_SHAPE(X)@entries@\n" @ONLY)
target_compile_options(peers_networks PRIVATE -include "${CMAKE_CURRENT_BINARY_DIR}/shapes.hpp")
target_compile_definitions(peers_networks PRIVATE "NETWORK_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}\"")
