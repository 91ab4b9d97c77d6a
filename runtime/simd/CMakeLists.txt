# accept_simd offers simd/level.hpp to the libraries that have a kernel for each instruction set.
add_library(accept_simd STATIC level.cpp)
target_include_directories(accept_simd PUBLIC ..)
target_link_libraries(accept_simd PRIVATE Accept::runtime)
