# Clang and lld for a bare-metal MSP430FR5969.
#
# Reads ACCEPT_CLANG, the clang to use, beside the settings of msp430/library.cmake.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR msp430)
set(ACCEPT_PLATFORM msp430)

include("${CMAKE_CURRENT_LIST_DIR}/msp430/library.cmake")
_accept_msp430_library(accept_sysroot accept_compiler)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${accept_sysroot}/lib/libc.a") # A cache may be emptied.

# These go in the compiler's command, where a user's CMAKE_C_FLAGS does not replace them.
# A frame that is larger than the RAM would leap over the guard below the stack. On leaving a frame whose size
# varies, Clang reads saved registers from below the stack pointer, where an interrupt may have overwritten them.
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER ${accept_compiler} -g -Wframe-larger-than=2048 -Werror=frame-larger-than
      -Werror=vla -Werror=alloca)
  set(CMAKE_${language}_STANDARD_INCLUDE_DIRECTORIES "${accept_sysroot}/include")
  # Clang finds lld in bin/, under the name of the GNU linker.
  set(CMAKE_${language}_STANDARD_LIBRARIES
      "-B\"${accept_sysroot}/bin\" -L\"${accept_sysroot}/lib\" -nostdlib -Wl,--gc-sections,--nmagic,--image-base=0 -lc")
endforeach()

set(CMAKE_FIND_ROOT_PATH "${accept_sysroot}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
get_filename_component(Accept_DIR "${CMAKE_CURRENT_LIST_DIR}/../cmake" ABSOLUTE CACHE)
