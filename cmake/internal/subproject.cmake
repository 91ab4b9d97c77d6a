# Accept as a subdirectory of another project.

cmake_path(SET folder NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/..")
set(Accept_DIR "${folder}" CACHE PATH "The folder of AcceptConfig.cmake" FORCE)

# Before project(), the caller is after the toolchain files, and calls find_package(Accept) later.
if(NOT DEFINED PROJECT_NAME)
  return()
endif()
find_package(Accept REQUIRED)

# Languages and testing are enabled for a directory, and it is the caller's that needs them.
get_directory_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^CMAKE_(.*_)?(C|CXX[0-9]*|TESTING|CROSSCOMPILING)(_|$)")
foreach(variable IN LISTS variables)
  set(${variable} "${${variable}}" PARENT_SCOPE)
endforeach()
