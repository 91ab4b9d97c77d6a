add_executable(peers-runner runner.cpp)
target_link_libraries(peers-runner PRIVATE accept_support)
target_compile_definitions(peers-runner PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(peers-runner accept)
