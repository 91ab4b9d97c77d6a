# The platform that programs are built for. A toolchain file names it in ACCEPT_PLATFORM, which selects
# runtime/<platform>/platform.cmake. That file says what the platform is, and other code asks only for these facts.

if("${ACCEPT_PLATFORM}" STREQUAL "")
  set(ACCEPT_PLATFORM host CACHE INTERNAL "")
endif()

# _accept_declare_platform(<title> [BARE_METAL] [FPGA] [BUILDS_ONLY_TESTS] [LACKS <name>...])
#
#   <title>             for messages, such as "the Zynq"
#   BARE_METAL          programs run on boards and have no operating system; sets ACCEPT_BARE_METAL
#   FPGA                programs can reach an NPU in programmable logic; sets ACCEPT_HAS_FPGA
#   BUILDS_ONLY_TESTS   benchmarks and variants with no test on this platform are left out of `all`
#   LACKS <name>...     what a target with a test here is refused: keywords of accept_add_benchmark, libraries such
#                       as Accept::harness, and CXX for C++ sources
function(_accept_declare_platform title)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BARE_METAL;FPGA;BUILDS_ONLY_TESTS" "" "LACKS")
  if(arg_BARE_METAL AND NOT CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "ACCEPT_PLATFORM is ${ACCEPT_PLATFORM}, and the compiler is this machine's. "
                        "Give the toolchain file of ${title} with --toolchain instead, in a new build folder.")
  endif()
  set(ACCEPT_PLATFORM_TITLE "${title}" CACHE INTERNAL "")
  set(ACCEPT_BARE_METAL ${arg_BARE_METAL} CACHE INTERNAL "")
  set(ACCEPT_HAS_FPGA ${arg_FPGA} CACHE INTERNAL "")
  set(ACCEPT_BUILDS_ONLY_TESTS ${arg_BUILDS_ONLY_TESTS} CACHE INTERNAL "")
  set(ACCEPT_PLATFORM_LACKS "${arg_LACKS}" CACHE INTERNAL "")
endfunction()

# Keeps the keywords of the current call that a platform could lack. An OUTPUT of stdout.txt needs no file.
function(_accept_note_keywords target)
  foreach(keyword IN LISTS given)
    if(DEFINED arg_${keyword} AND NOT "${keyword} ${arg_${keyword}}" STREQUAL "OUTPUT stdout.txt")
      set_property(TARGET ${target} APPEND PROPERTY ACCEPT_KEYWORDS ${keyword})
    endif()
  endforeach()
endfunction()

# Refuses a target that needs what the platform lacks.
function(_accept_check_platform target)
  get_property(benchmark TARGET ${target} PROPERTY ACCEPT_BENCHMARK)
  if("${benchmark}" STREQUAL "")
    set(benchmark ${target})
  endif()
  get_property(needs TARGET ${benchmark} PROPERTY ACCEPT_KEYWORDS)
  _accept_list_link_needs(linked ${target})
  foreach(lacked IN LISTS ACCEPT_PLATFORM_LACKS)
    if(lacked IN_LIST needs OR ";${linked};" MATCHES ";${lacked}[_;]") # Accept::npu stands for Accept::npu_cpu too.
      string(REGEX REPLACE "^CXX$" "C++ sources" lacked "${lacked}")
      message(FATAL_ERROR "${target} uses ${lacked}, which ${ACCEPT_PLATFORM_TITLE} cannot offer. Do without it, or "
                          "take away the call of accept_run_on_${ACCEPT_PLATFORM} that gives ${target} a test.")
    endif()
  endforeach()
endfunction()

# Our libraries that a target links, directly or through the project's own, and CXX if any of those has C++ sources.
function(_accept_list_link_needs result target)
  list(JOIN CMAKE_CXX_SOURCE_FILE_EXTENSIONS "|" extensions)
  string(REPLACE "+" "\\+" extensions "${extensions}")
  set(needs "")
  set(visited "")
  set(pending ${target})
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending item)
    string(REGEX REPLACE "^\\$<(BUILD_INTERFACE|LINK_ONLY|TARGET_OBJECTS):(.*)>$" "\\2" item "${item}")
    if(item MATCHES "^Accept::")
      list(APPEND needs ${item})
    elseif(TARGET "${item}" AND NOT item IN_LIST visited)
      list(APPEND visited ${item})
      foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES INTERFACE_SOURCES)
        get_property(more TARGET ${item} PROPERTY ${property})
        list(APPEND pending ${more})
      endforeach()
    elseif(NOT TARGET "${item}" AND item MATCHES "\\.(${extensions})$")
      list(APPEND needs CXX)
    endif()
  endwhile()
  set(${result} "${needs}" PARENT_SCOPE)
endfunction()

function(_accept_exclude_untested targets)
  foreach(target IN LISTS targets)
    get_property(is_benchmark TARGET ${target} PROPERTY ACCEPT_IS_BENCHMARK)
    get_property(is_clone TARGET ${target} PROPERTY ACCEPT_BENCHMARK SET)
    get_property(has_test TARGET ${target} PROPERTY ACCEPT_HAS_TEST)
    if((is_benchmark OR is_clone) AND NOT has_test)
      set_property(TARGET ${target} PROPERTY EXCLUDE_FROM_ALL TRUE)
    endif()
  endforeach()
endfunction()
