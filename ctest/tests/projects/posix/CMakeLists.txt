# A project that knows nothing of Accept. Its programs print the same on the host and on the Zynq.
cmake_minimum_required(VERSION 3.25)
project(Posix C CXX)
enable_testing()
find_package(Threads REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Werror)

add_executable(calls calls.c)
target_compile_options(calls PRIVATE -O2)
target_link_libraries(calls PRIVATE m pthread rt)
add_executable(mappings mappings.c)
add_executable(pipes pipes.c)
add_executable(patterns patterns.c)
add_executable(threads threads.cpp)
target_link_libraries(threads PRIVATE Threads::Threads atomic)

# Its own definitions are in a library, and it needs ours of their neighbours.
add_library(own_names STATIC own_names.c)
add_executable(own own.c)
target_link_libraries(own PRIVATE own_names)

add_executable(plain plain.c)
add_library(old_c OBJECT old_c.c)
target_compile_options(old_c PRIVATE -std=c89 -pedantic)

foreach(program calls mappings pipes patterns threads own)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
