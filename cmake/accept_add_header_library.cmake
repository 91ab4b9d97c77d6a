# accept_add_header_library(<name> HEADER <path> [PACKAGE <package>])
#
# Adds the interface library <name> for a header-only library that is installed on this machine. It works when
# cross-compiling too, where /usr/include itself on the include path would break newlib.
#
#   HEADER <path>       as programs include it, such as catch2/catch.hpp; its top folder becomes visible
#   PACKAGE <package>   what to install, for the message if the header is missing
function(accept_add_header_library name)
  _accept_parse_arguments(1 ${ARGC} "HEADER;PACKAGE" "")
  if(NOT DEFINED arg_HEADER)
    message(FATAL_ERROR "${call}: HEADER must name a header.")
  endif()
  string(MAKE_C_IDENTIFIER "ACCEPT_${arg_HEADER}_FOLDER" folder)
  string(TOUPPER ${folder} folder)
  find_path(${folder} "${arg_HEADER}" PATHS /usr/local/include /usr/include NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${folder})
    if(NOT DEFINED arg_PACKAGE)
      set(arg_PACKAGE "its package")
    endif()
    message(FATAL_ERROR "${call}: ${arg_HEADER} was not found. Install ${arg_PACKAGE}, or set ${folder}.")
  endif()

  string(REGEX MATCH "^[^/]+" top "${arg_HEADER}")
  set(private "${CMAKE_BINARY_DIR}/accept-include/${name}/include")
  file(MAKE_DIRECTORY "${private}")
  file(CREATE_LINK "${${folder}}/${top}" "${private}/${top}" SYMBOLIC)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE "${private}")
endfunction()
