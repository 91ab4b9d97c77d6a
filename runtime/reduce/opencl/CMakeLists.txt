# Accept::opencl_sum offers accept/opencl/sum.hpp.
add_library(accept_opencl_sum STATIC sum.cpp)
add_library(Accept::opencl_sum ALIAS accept_opencl_sum)
accept_embed_source(accept_opencl_sum sum.cl)
target_include_directories(accept_opencl_sum PUBLIC include ../include)
target_compile_options(accept_opencl_sum PRIVATE -O1)
target_link_libraries(accept_opencl_sum PUBLIC Accept::opencl)
