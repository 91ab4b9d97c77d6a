# Accept::snnap offers snnap.h, the calls of SNNAP's C library. Back ends are chosen as for Accept::npu.
_accept_add_npu_library(accept_snnap snnap.cpp)
add_library(Accept::snnap ALIAS accept_snnap)
target_include_directories(accept_snnap PUBLIC include)
target_link_libraries(accept_snnap INTERFACE Accept::npu)
