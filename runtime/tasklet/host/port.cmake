# Tasklets are threads.
target_sources(accept_tasklet PRIVATE host/team.cpp host/wait.cpp)
target_link_libraries(accept_tasklet PRIVATE -pthread)
