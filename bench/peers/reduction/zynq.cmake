# The peer is the library's own inner loop, compiled without NEON.
set(library "${PROJECT_SOURCE_DIR}/runtime/reduce")
accept_add_benchmark(peers_reduction SOURCES zynq.cpp "${library}/block_sum.cpp" ARGS --verify LABELS peers)
set_source_files_properties("${library}/block_sum.cpp" PROPERTIES COMPILE_OPTIONS "-O2;-mfpu=vfpv3")
target_include_directories(peers_reduction PRIVATE "${library}")
accept_run_on_zynq(peers_reduction)
target_link_libraries(peers_reduction PRIVATE Accept::harness Accept::reduce)
