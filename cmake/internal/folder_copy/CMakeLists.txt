# Added once for each clone that is declared outside its benchmark's folder. See ../folders.cmake.
_accept_copy_folder("${benchmark_folder}")
_accept_add_bare_executable(${name} "${benchmark_folder}")
