# Accept::reduce offers accept/reduce.hpp. A program keeps only the element types that it sums.
add_library(accept_reduce STATIC reduce.cpp block_sum.cpp)
add_library(Accept::reduce ALIAS accept_reduce)
target_include_directories(accept_reduce PUBLIC include PRIVATE .)
# The error bound and the repeatable result rest on the order of additions, whatever the user's flags.
target_compile_options(accept_reduce PRIVATE -fno-fast-math -ffunction-sections -fno-semantic-interposition)
target_link_libraries(accept_reduce PUBLIC Accept::tasklet PRIVATE Accept::runtime)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(accept_reduce PRIVATE lanes/avx2.cpp lanes/avx512.cpp)
  set_source_files_properties(lanes/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(lanes/avx512.cpp PROPERTIES COMPILE_OPTIONS -mavx512bw)
endif()

if(TARGET Accept::opencl)
  add_subdirectory(opencl)
endif()
