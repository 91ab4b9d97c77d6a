# What every Zynq toolchain shares: a bare-metal Cortex-A9 with NEON, and newlib.
#
# Reads:
#   ACCEPT_TOOLCHAIN_PREFIX  what stands before "gcc", with or without a folder; default arm-none-eabi-
#   ACCEPT_FLOAT_ABI         hard (default) or softfp
# Defines:
#   ACCEPT_PLATFORM, ACCEPT_GCC, ACCEPT_GXX, ACCEPT_CPU_FLAGS, ACCEPT_FLAGS

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(ACCEPT_PLATFORM zynq)

set(ACCEPT_TOOLCHAIN_PREFIX arm-none-eabi- CACHE STRING "What stands before gcc in the cross compiler's name")
set(ACCEPT_FLOAT_ABI hard CACHE STRING "hard, or softfp for libraries that pass floats in integer registers")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ACCEPT_TOOLCHAIN_PREFIX ACCEPT_FLOAT_ABI ACCEPT_CLANG)
if(NOT ACCEPT_FLOAT_ABI MATCHES "^(hard|softfp)$")
  message(FATAL_ERROR "ACCEPT_FLOAT_ABI is \"${ACCEPT_FLOAT_ABI}\". Set it to hard or softfp.")
endif()

find_program(ACCEPT_GCC "${ACCEPT_TOOLCHAIN_PREFIX}gcc")
find_program(ACCEPT_GXX "${ACCEPT_TOOLCHAIN_PREFIX}g++")
if(NOT ACCEPT_GCC OR NOT ACCEPT_GXX)
  message(FATAL_ERROR "The cross compiler ${ACCEPT_TOOLCHAIN_PREFIX}gcc was not found. Install the packages "
                      "gcc-arm-none-eabi and libstdc++-arm-none-eabi-newlib, or set ACCEPT_TOOLCHAIN_PREFIX.")
endif()

# These go in the compiler's command, where a user's CMAKE_C_FLAGS does not replace them.
# -g costs the board nothing and gives backtraces. Plain char is signed, as on an x86 desktop.
# Catch2 has no signals to catch: a fault ends the run, with a backtrace.
set(ACCEPT_CPU_FLAGS -mcpu=cortex-a9 -mfpu=neon -mfloat-abi=${ACCEPT_FLOAT_ABI})
set(ACCEPT_FLAGS ${ACCEPT_CPU_FLAGS} -g -fsigned-char -ffunction-sections -fdata-sections -Wno-psabi
    -DCATCH_CONFIG_NO_POSIX_SIGNALS)
set(CMAKE_ASM_COMPILER "${ACCEPT_GCC}" ${ACCEPT_CPU_FLAGS} -g)
foreach(language C CXX)
  set(CMAKE_${language}_STANDARD_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/newlib")
endforeach()
# Stubs for the system calls that the runtime lacks. They also let CMake's checks link a program.
set(CMAKE_EXE_LINKER_FLAGS_INIT "--specs=nosys.specs")

# The host's libraries are of no use here. Packages stay visible, or Accept itself would be hidden.
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
get_filename_component(Accept_DIR "${CMAKE_CURRENT_LIST_DIR}/../cmake" ABSOLUTE CACHE)
