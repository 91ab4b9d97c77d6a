# compare.py runs this program beside CUB and PyTorch.
if(TARGET Accept::opencl)
  add_executable(peers_gpu gpu.cpp)
  target_link_libraries(peers_gpu PRIVATE
    Accept::harness Accept::opencl_network Accept::opencl_sum Accept::reduce Accept::runtime)
endif()
