# Accept::harness offers accept/harness.hpp.
add_library(accept_harness STATIC command_line.cpp harness.cpp)
add_library(Accept::harness ALIAS accept_harness)
target_include_directories(accept_harness PUBLIC include)
target_compile_features(accept_harness PUBLIC cxx_std_20)
target_compile_options(accept_harness PRIVATE -O1)
target_link_libraries(accept_harness PRIVATE Accept::runtime)
set_target_properties(accept_harness PROPERTIES UNITY_BUILD ON)
