if(ACCEPT_ZYNQ)
  # The peer is the library's own inner loop, compiled without NEON.
  set(library "${PROJECT_SOURCE_DIR}/runtime/reduce")
  accept_add_benchmark(peers_reduction SOURCES zynq.cpp "${library}/block_sum.cpp" ARGS --verify LABELS peers)
  set_source_files_properties("${library}/block_sum.cpp" PROPERTIES COMPILE_OPTIONS "-O2;-mfpu=vfpv3")
  target_include_directories(peers_reduction PRIVATE "${library}")
  accept_run_on_zynq(peers_reduction)
else()
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  find_package(TBB REQUIRED)
  add_executable(peers_reduction host.cpp peers.cpp)
  # Left to itself, GCC keeps one vector of sums and waits for each addition.
  set(several_sums -fvariable-expansion-in-unroller --param=max-variable-expansions-in-unroller=7)
  set_property(SOURCE peers.cpp PROPERTY COMPILE_OPTIONS
               -O3 -march=native -ffast-math -funroll-loops "$<$<CXX_COMPILER_ID:GNU>:${several_sums}>")
  target_link_libraries(peers_reduction PRIVATE Accept::runtime OpenMP::OpenMP_CXX TBB::tbb)
endif()
target_link_libraries(peers_reduction PRIVATE Accept::harness Accept::reduce)
