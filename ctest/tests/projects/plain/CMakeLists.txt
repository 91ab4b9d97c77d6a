# A project that knows nothing of Accept but how to find it.
cmake_minimum_required(VERSION 3.25)
project(Plain C CXX)
find_package(Accept REQUIRED)

add_library(greeting STATIC greeting.c)
foreach(language c cpp)
  add_executable(hello_${language} hello.${language})
  target_link_libraries(hello_${language} greeting)
  add_test(NAME ${language} COMMAND hello_${language} "the world")
  set_tests_properties(${language} PROPERTIES PASS_REGULAR_EXPRESSION "hello, the world")
endforeach()
add_test(NAME fails COMMAND hello_c)
set_tests_properties(fails PROPERTIES WILL_FAIL TRUE)
accept_run_on_zynq(hello_cpp)

add_custom_command(OUTPUT made.txt COMMAND "${CMAKE_COMMAND}" -E echo generated > made.txt)
accept_add_benchmark(reader SOURCES reader.c ARGS made.txt INPUTS "${PROJECT_BINARY_DIR}/made.txt" EXPECT "^generated$")
accept_run_on_zynq(reader)
