# Debian's GoogleTest and gMock, built from their source as a project's own subfolder.
cmake_minimum_required(VERSION 3.25)
project(Frameworks C CXX)
enable_testing()

add_compile_options(-g0) # Debug information doubles the time to compile them.
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)

add_executable(mocks mocks.cpp)
target_link_libraries(mocks PRIVATE gmock)
add_test(NAME passing COMMAND mocks --gtest_filter=Passing.* --gtest_output=xml:report.xml)
add_test(NAME failing COMMAND mocks --gtest_filter=Failing.*)
