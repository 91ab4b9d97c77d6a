# Clang compiles for a bare-metal Zynq-7000 and GCC links, so LLVM pass plug-ins are ordinary compile options.
#
# Reads ACCEPT_CLANG, the clang to use, beside the settings of zynq-platform.cmake.
include("${CMAKE_CURRENT_LIST_DIR}/zynq-platform.cmake")

find_program(ACCEPT_CLANG clang)
if(NOT ACCEPT_CLANG)
  message(FATAL_ERROR "clang was not found. Install the package clang, or set ACCEPT_CLANG.")
endif()

# GCC's libraries have short enums. Backtraces look functions up through the address ranges.
# No library supplies a function to read the thread pointer.
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER "${ACCEPT_CLANG}" --target=arm-none-eabi ${ACCEPT_FLAGS}
      -fshort-enums -gdwarf-aranges -mtp=cp15)
endforeach()

# Clang gets the headers of GCC's newlib and libstdc++, but keeps its own intrinsics.
execute_process(COMMAND "${ACCEPT_GXX}" ${ACCEPT_CPU_FLAGS} -xc++ -E -v /dev/null
                OUTPUT_QUIET ERROR_VARIABLE accept_folders)
string(REGEX REPLACE ".*<\\.\\.\\.> search starts here:\n (.*)\nEnd of search list.*" "\\1"
       accept_folders "${accept_folders}")
string(REPLACE "\n " ";" accept_folders "${accept_folders}")
list(POP_BACK accept_folders accept_newlib)
list(FILTER accept_folders INCLUDE REGEX "/c\\+\\+/")
list(APPEND CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${accept_newlib}")
list(APPEND CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${accept_folders} "${accept_newlib}")

string(JOIN " " accept_link ${ACCEPT_CPU_FLAGS} "<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_C_LINK_EXECUTABLE "\"${ACCEPT_GCC}\" ${accept_link}")
set(CMAKE_CXX_LINK_EXECUTABLE "\"${ACCEPT_GXX}\" ${accept_link}")
