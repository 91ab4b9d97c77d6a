add_executable(harness-example example.cpp)
target_link_libraries(harness-example PRIVATE Accept::harness Accept::runtime)

accept_add_tests(harness SOURCES harness.cpp)
target_compile_definitions(test-harness PRIVATE EXAMPLE="$<TARGET_FILE:harness-example>")
add_dependencies(test-harness harness-example)
