# Accept::tasklet offers accept/tasklet.hpp.
add_library(accept_tasklet STATIC tasklet.cpp)
add_library(Accept::tasklet ALIAS accept_tasklet)
target_include_directories(accept_tasklet PUBLIC include PRIVATE .)
target_compile_features(accept_tasklet PUBLIC cxx_std_20)
target_link_libraries(accept_tasklet PRIVATE Accept::runtime)

# A platform with no folder here declares that it lacks this library.
include(${ACCEPT_PLATFORM}/port.cmake OPTIONAL)
