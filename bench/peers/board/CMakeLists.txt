add_executable(peers-board board.cpp)
target_link_libraries(peers-board PRIVATE accept_lab accept_platforms)
target_compile_definitions(peers-board PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(peers-board accept)
