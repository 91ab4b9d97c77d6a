# Accept::opencl offers accept/opencl.hpp. The target exists only where OpenCL's headers and loader do.
option(ACCEPT_OPENCL "Use OpenCL if it is installed" ON)
if(ACCEPT_BARE_METAL OR NOT ACCEPT_OPENCL OR CMAKE_DISABLE_FIND_PACKAGE_OpenCL)
  return()
endif()

# FindOpenCL would compile several programs to learn a version that we do not need.
find_path(OpenCL_INCLUDE_DIR CL/opencl.hpp)
find_library(OpenCL_LIBRARY OpenCL)
if(NOT OpenCL_INCLUDE_DIR OR NOT OpenCL_LIBRARY)
  message(STATUS "Accept: building without OpenCL, which needs ocl-icd-opencl-dev and opencl-clhpp-headers")
  return()
endif()

add_library(accept_opencl STATIC buffer.cpp cache.cpp device.cpp error.cpp pipeline.cpp program.cpp queue.cpp)
add_library(Accept::opencl ALIAS accept_opencl)
target_include_directories(accept_opencl PUBLIC include)
target_include_directories(accept_opencl SYSTEM PUBLIC "${OpenCL_INCLUDE_DIR}")
# FPGA vendors stop at version 1.2.
target_compile_definitions(accept_opencl PUBLIC
  CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_compile_features(accept_opencl PUBLIC cxx_std_20)
target_compile_options(accept_opencl PRIVATE -O1)
target_link_libraries(accept_opencl PUBLIC "${OpenCL_LIBRARY}" PRIVATE -pthread)
# The bindings take longer to parse than all of our code.
set_target_properties(accept_opencl PROPERTIES UNITY_BUILD ON)
