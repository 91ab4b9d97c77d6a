# Our kernels beside other libraries, each pair in one run. These need the peers' packages.
add_subdirectory(gpu)
add_subdirectory(reduction)
