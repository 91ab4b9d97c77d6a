# Programs for --coverage and for -fsanitize=undefined.
cmake_minimum_required(VERSION 3.25)
project(Flags C CXX)
include(CTest)

add_library(counted STATIC counted.cpp)
target_compile_options(counted PUBLIC --coverage)
target_link_libraries(counted PUBLIC gcov)

# The linker takes twice() from the library for one program, and from the program for the other.
foreach(program first second)
  add_executable(${program} counting.cpp)
  target_compile_definitions(${program} PRIVATE IS_${program})
  target_link_libraries(${program} PRIVATE counted)
  target_link_options(${program} PRIVATE --coverage)
  foreach(rounds 1 2 3)
    add_test(NAME counts.${program}.${rounds} COMMAND ${program} ${rounds})
  endforeach()
endforeach()

foreach(program recovering halting)
  add_executable(${program} undefined.cpp)
  target_compile_options(${program} PRIVATE -w -fsanitize=undefined,float-cast-overflow)
  target_link_options(${program} PRIVATE -fsanitize=undefined)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
target_compile_options(halting PRIVATE -fno-sanitize-recover=all)
add_test(NAME told_to_halt COMMAND recovering)
set_property(TEST told_to_halt PROPERTY ENVIRONMENT UBSAN_OPTIONS=halt_on_error=1)

add_executable(with_address EXCLUDE_FROM_ALL undefined.cpp)
target_compile_options(with_address PRIVATE -w -fsanitize=address)
target_link_options(with_address PRIVATE -fsanitize=address)
