# Builds the MSP430's C library from Debian's source packages, once for each user and set of ingredients.
#
# Reads these, which need setting only if they are not where Debian puts them:
#   ACCEPT_LLD              ld.lld, version 19 or later
#   ACCEPT_NEWLIB_SOURCE    newlib 3.3's tar file
#   ACCEPT_GCC_SOURCE       GCC 12's tar file
#   ACCEPT_MSP430MCU        the folder with TI's include/ and lib/ldscripts/
#   ACCEPT_MSP430_CACHE     where built libraries are kept; default ~/.cache/accept
cmake_policy(VERSION 3.25...4.1)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/internal/cache_key.cmake")

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ACCEPT_CLANG ACCEPT_LLD ACCEPT_NEWLIB_SOURCE ACCEPT_GCC_SOURCE
    ACCEPT_MSP430MCU ACCEPT_MSP430_CACHE)

function(_accept_msp430_find_ingredients)
  find_program(ACCEPT_CLANG clang)
  find_program(ACCEPT_LLD ld.lld-19)
  set(ACCEPT_NEWLIB_SOURCE /usr/src/newlib/newlib-3.3.0.tar.xz CACHE FILEPATH "newlib's sources")
  set(ACCEPT_GCC_SOURCE /usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz CACHE FILEPATH "GCC's sources")
  set(ACCEPT_MSP430MCU /usr/msp430 CACHE PATH "TI's headers and register addresses")
  set(settings ACCEPT_CLANG ACCEPT_LLD ACCEPT_NEWLIB_SOURCE ACCEPT_GCC_SOURCE ACCEPT_MSP430MCU)
  set(packages clang lld-19 newlib-source gcc-12-source msp430mcu)
  set(missing "")
  foreach(setting package IN ZIP_LISTS settings packages)
    if(NOT EXISTS "${${setting}}")
      string(APPEND missing "  ${package} (or set ${setting})\n")
    endif()
  endforeach()
  if(missing)
    message(FATAL_ERROR "To build for the MSP430, install these packages:\n${missing}")
  endif()

  set(cache "${CMAKE_BINARY_DIR}")
  if(IS_ABSOLUTE "$ENV{XDG_CACHE_HOME}")
    set(cache "$ENV{XDG_CACHE_HOME}")
  elseif(IS_DIRECTORY "$ENV{HOME}")
    set(cache "$ENV{HOME}/.cache")
  endif()
  set(ACCEPT_MSP430_CACHE "${cache}/accept" CACHE PATH "Where the MSP430's built C libraries are kept")
endfunction()

function(_accept_msp430_key result)
  set(packages "${ACCEPT_CLANG}" "${ACCEPT_NEWLIB_SOURCE}" "${ACCEPT_GCC_SOURCE}"
      "${ACCEPT_MSP430MCU}/include/msp430fr5969.h")
  string(REGEX REPLACE "[][*?]" "[\\0]" folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB_RECURSE files "${folder}/*")
  _accept_cache_key(key "${ACCEPT_LLD}" "${packages}" "${files}")
  set(${result} ${key} PARENT_SCOPE)
endfunction()

function(_accept_msp430_step)
  execute_process(COMMAND ${ARGN} TIMEOUT 1200 RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "The MSP430's C library could not be built (${status}):\n${log}")
  endif()
endfunction()

# The folder gets its name last, so one that exists is whole.
function(_accept_msp430_build sysroot flags)
  message(STATUS "Building the MSP430's C library, once, in ${sysroot}")
  set(work "${sysroot}.partial")
  file(REMOVE_RECURSE "${work}")
  file(MAKE_DIRECTORY "${work}/sysroot/bin")
  set(unpack tar -x --strip-components=1 --no-same-owner -C "${work}" --wildcards --no-wildcards-match-slash -f)
  _accept_msp430_step(${unpack} "${ACCEPT_NEWLIB_SOURCE}" */newlib/libc */newlib/libm)
  _accept_msp430_step(${unpack} "${ACCEPT_GCC_SOURCE}" */libgcc/fp-bit.? */libgcc/libgcc2.? */libgcc/config/msp430
                      */include/longlong.h)
  list(JOIN flags " " flags)
  set(make "")
  if(CMAKE_MAKE_PROGRAM)
    set(make "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  endif()
  _accept_msp430_step("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" -B "${work}/build"
    -G "${CMAKE_GENERATOR}" ${make} -DCMAKE_TOOLCHAIN_FILE= -DCMAKE_BUILD_TYPE=
    -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_COMPILER_LAUNCHER=
    "-DCMAKE_C_COMPILER=${ACCEPT_CLANG}" "-DCMAKE_C_FLAGS=${flags}"
    "-DCMAKE_ASM_COMPILER=${ACCEPT_CLANG}" "-DCMAKE_ASM_FLAGS=${flags}"
    "-DSOURCES=${work}" "-DMCU=${ACCEPT_MSP430MCU}" "-DSYSROOT=${work}/sysroot")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  _accept_msp430_step("${CMAKE_COMMAND}" --build "${work}/build" --parallel ${cores})
  file(CREATE_LINK "${ACCEPT_LLD}" "${work}/sysroot/bin/msp430-elf-ld" SYMBOLIC)
  file(RENAME "${work}/sysroot" "${sysroot}")
  file(REMOVE_RECURSE "${work}")
endfunction()

# Gives the folder with the library's include/ and lib/, and the compiler's command.
function(_accept_msp430_library sysroot_result compiler_result)
  _accept_msp430_find_ingredients()
  _accept_msp430_key(key)
  set(sysroot "${ACCEPT_MSP430_CACHE}/msp430-${key}")
  set(flags --target=msp430 -D__MSP430FR5969__ -fsigned-char -ffunction-sections -fdata-sections)
  if(NOT EXISTS "${sysroot}")
    file(LOCK "${sysroot}.lock" GUARD FUNCTION TIMEOUT 1200)
    if(NOT EXISTS "${sysroot}")
      _accept_msp430_build("${sysroot}" "${flags}")
    endif()
  endif()
  set(${sysroot_result} "${sysroot}" PARENT_SCOPE)
  set(${compiler_result} "${ACCEPT_CLANG}" ${flags} PARENT_SCOPE)
endfunction()
