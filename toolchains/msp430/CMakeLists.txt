# The MSP430's C library: newlib, libgcc's arithmetic, and console output that is small enough for the chip.
# library.cmake builds it. It reads the unpacked SOURCES and msp430mcu's folder MCU, and fills SYSROOT.
cmake_minimum_required(VERSION 3.25...4.1)
project(AcceptMsp430Library C ASM)

set(newlib "${SOURCES}/newlib")
set(libgcc "${SOURCES}/libgcc")
file(COPY "${newlib}/libc/include" DESTINATION "${SYSROOT}")
file(COPY "${MCU}/include/msp430fr5969.h" "${MCU}/include/iomacros.h" DESTINATION "${SYSROOT}/include")
foreach(header newlib.h msp430.h)
  file(COPY_FILE "${PROJECT_SOURCE_DIR}/include/${header}" "${SYSROOT}/include/${header}")
endforeach()
file(COPY "${MCU}/lib/ldscripts/msp430fr5969/periph.x" DESTINATION "${SYSROOT}/lib")
file(TOUCH "${SYSROOT}/include/in430.h") # It declares what is built into GCC.
file(WRITE "${SYSROOT}/lib/libm.a" "!<arch>\n") # It is all in libc.a.

set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${SYSROOT}/lib")
add_library(c STATIC abi.S compare.c divide.c system.c stdio/decimal.c stdio/format.c stdio/streams.c stdio/strtod.c)
target_compile_options(c PRIVATE -Oz -nostdlibinc -fno-builtin -fno-strict-aliasing -fwrapv
                       -Wno-everything -Werror=vla -Werror=alloca)
target_compile_definitions(c PRIVATE
  _COMPILING_NEWLIB PREFER_SIZE_OVER_SPEED SMALL_MEMORY MISSING_SYSCALL_NAMES _IEEE_LIBM)
target_include_directories(c PRIVATE "${SYSROOT}/include" "${newlib}/libc/include" "${newlib}/libm/common")

# Adds the C files of a folder of newlib whose names match one of the patterns.
function(add_newlib folder)
  list(JOIN ARGN "|" names)
  string(REGEX REPLACE "[][*?]" "[\\0]" folder "${newlib}/${folder}")
  file(GLOB sources "${folder}/*.c")
  list(FILTER sources INCLUDE REGEX "/(${names})\\.c$")
  target_sources(c PRIVATE ${sources})
endfunction()

# Adds a file that is compiled once for each of its parts, which macros choose. A + joins two macros.
function(add_parts source)
  cmake_path(GET source STEM stem)
  foreach(part IN LISTS ARGN)
    string(REPLACE "+" "\n#define " macros "+${part}")
    string(MAKE_C_IDENTIFIER "${stem}_${part}" name)
    file(WRITE "${PROJECT_BINARY_DIR}/${name}.c" "${macros}\n#include \"${source}\"\n")
    target_sources(c PRIVATE "${PROJECT_BINARY_DIR}/${name}.c")
  endforeach()
endfunction()

# Mends a place where newlib counts on an int or a size having 32 bits.
function(widen file from to)
  file(READ "${newlib}/${file}" text)
  string(REPLACE "${from}" "${to}" text "${text}")
  file(WRITE "${newlib}/${file}" "${text}")
endfunction()

foreach(file s_lround s_llround s_trunc sf_round)
  widen(libm/common/${file}.c "unsigned int " "__uint32_t ")
endforeach()
widen(libm/common/s_trunc.c "  int " "  __int32_t ")
widen(libm/common/s_round.c "(1 << " "(1L << ")
widen(libm/math/s_ceil.c "(1<<" "(1L<<")
widen(libm/math/s_floor.c "(1<<" "(1L<<")
widen(libc/stdlib/nano-mallocr.c "int rem" "long rem")
widen(libc/stdlib/nano-mallocr.c "(RCALL n * elem)" "(RCALL elem && n > -1U / elem ? -1U : n * elem)")

add_newlib(libc/ctype ctype_ "is[^w][a-z]+" "to(ascii|lower|upper)" iswspace iswspace_l)
add_newlib(libc/errno errno)
add_newlib(libc/locale lnumeric locale localeconv)
add_newlib(libc/misc ffs)
add_newlib(libc/reent impure signgam)
add_newlib(libc/search bsearch qsort)
add_newlib(libc/stdio sccl sscanf stdio ungetc vsscanf)
add_newlib(libc/stdlib _Exit __atexit __call_atexit "l*abs" "l*div" "imax(abs|div)" aligned_alloc atexit
           "ato(f|i|l|ll)" calloc "[dejlmns]?rand48" environ envlock exit "getenv(_r)?" getopt "[iu]toa" malign malloc
           mbrtowc mbtowc_r mlock msize "rand(_r|om)?" realloc
           "strto(u?l|u?ll|u?ll_r|[iu]max)" wctomb_r)
add_newlib(libc/string bcmp bzero "mem[a-z]+" "stpn?cpy" "str[a-z]+(_r)?" u_strerr)
add_newlib(libm/common "sf?_.*" "math_errf?")
add_newlib(libm/math "[eksw]r?f?_.*")
add_parts("${PROJECT_SOURCE_DIR}/stdio/scan.inc" STRING_ONLY STRING_ONLY+INTEGER_ONLY)
foreach(part MALLOC FREE CALLOC REALLOC MEMALIGN MALLOC_USABLE_SIZE)
  add_parts("${newlib}/libc/stdlib/nano-mallocr.c" INTERNAL_NEWLIB+DEFINE_${part})
endforeach()
target_sources(c PRIVATE "${newlib}/libc/machine/msp430/setjmp.S")

# libgcc includes headers that GCC's build would generate. One of ours stands for them all.
foreach(header tconfig tsystem coretypes tm libgcc_tm)
  file(WRITE "${PROJECT_BINARY_DIR}/${header}.h" "#include \"${PROJECT_SOURCE_DIR}/libgcc.h\"\n")
endforeach()
target_include_directories(c PRIVATE "${PROJECT_BINARY_DIR}" "${SOURCES}/include")
foreach(part pack_@ unpack_@ addsub_@ mul_@ div_@ fpcmp_parts_@ compare_@ unord_@ si_to_@ usi_to_@
        @_to_si make_@ thenan_@)
  string(REPLACE @ sf single "FLOAT+L_${part}")
  string(REPLACE @ df double "L_${part}")
  add_parts("${libgcc}/fp-bit.c" ${single} ${double})
endforeach()
add_parts("${libgcc}/fp-bit.c" FLOAT+L_sf_to_df L_df_to_sf)
set(parts udivmoddi4 ashldi3 ashrdi3 lshrdi3 clz clzsi2 fixunssfsi fixunsdfsi fixsfdi
    fixdfdi fixunssfdi fixunsdfdi floatdisf floatdidf floatundisf floatundidf powisf2 powidf2 mulsc3 muldc3)
list(TRANSFORM parts PREPEND L_)
add_parts("${libgcc}/libgcc2.c" ${parts})
add_parts("${libgcc}/config/msp430/lib2mul.c" MUL_NONE)
target_sources(c PRIVATE "${libgcc}/config/msp430/lib2divHI.c" "${libgcc}/config/msp430/lib2divSI.c"
               "${libgcc}/config/msp430/mpy.c")
