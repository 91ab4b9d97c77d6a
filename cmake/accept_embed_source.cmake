# accept_embed_source(<target> <file>...)
#
# Gives the target's sources one header for each text file: for vadd.cl it is "vadd.cl.h", and defines the
# string vadd_cl. A change to the file is noticed by the next build.
function(accept_embed_source target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded")
  target_include_directories(${target} PRIVATE "${folder}")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    if(NOT EXISTS "${source}" OR IS_DIRECTORY "${source}")
      message(FATAL_ERROR "accept_embed_source(${target}): there is no file ${source}")
    endif()
    cmake_path(GET source FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" identifier)
    file(READ "${source}" bytes HEX)
    string(REGEX REPLACE "^efbbbf(.*)" "\\1" bytes "${bytes}")  # a byte order mark
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    file(CONFIGURE OUTPUT "${folder}/${name}.h" @ONLY
         CONTENT "#pragma once\nstatic const char @identifier@[] = \"@bytes@\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  endforeach()
endfunction()
