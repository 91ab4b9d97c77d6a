# Accept::reduce offers accept/reduce.hpp. A program keeps only the element types that it sums.
set(sources reduce.cpp block_sum.cpp)
_accept_append_simd_sources(sources lanes)
add_library(accept_reduce STATIC ${sources})
add_library(Accept::reduce ALIAS accept_reduce)
target_include_directories(accept_reduce PUBLIC include PRIVATE .)
# The error bound and the repeatable result rest on the order of additions, whatever the user's flags.
target_compile_options(accept_reduce PRIVATE -fno-fast-math -ffunction-sections -fno-semantic-interposition)
target_link_libraries(accept_reduce PUBLIC Accept::tasklet PRIVATE accept_simd Accept::runtime)

if(TARGET Accept::opencl)
  add_subdirectory(opencl)
endif()
