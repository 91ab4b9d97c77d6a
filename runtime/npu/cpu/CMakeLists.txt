accept_add_npu_backend(cpu backend.cpp)

# What a network's generated sources use, whichever back end runs them.
add_library(accept_npu_kernel INTERFACE)
target_link_libraries(accept_npu_kernel INTERFACE accept_npu_headers accept_simd)
target_include_directories(accept_npu_kernel INTERFACE ..)
# The sigmoid rounds by adding a constant, which fast math would undo. GCC's first scheduling pass spills NEON.
target_compile_options(accept_npu_kernel INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math;-ffp-contract=fast>"
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-schedule-insns>)
