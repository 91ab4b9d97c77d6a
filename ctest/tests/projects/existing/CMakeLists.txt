# A project that has never heard of Accept. existing.cpp in the tests says how each test must end: those named
# pass-* pass.
cmake_minimum_required(VERSION 3.5)
project(Existing C)
enable_testing()
set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -std=c99 -Wall -Werror -fstack-protector-strong")

add_library(twin SHARED twin.c)
add_library(twin_static STATIC twin.c)
set_target_properties(twin_static PROPERTIES OUTPUT_NAME twin)
install(TARGETS twin EXPORT Existing DESTINATION lib)
install(EXPORT Existing DESTINATION lib/cmake)

add_executable(tool tool.c)
target_link_libraries(tool twin ${CMAKE_DL_LIBS} m c)
add_custom_command(OUTPUT made.c COMMAND tool print "int main(void) { return 0; }" > made.c VERBATIM)
add_executable(made made.c)
add_subdirectory(below)

function(add_case name)
  cmake_parse_arguments(arg "" "" "COMMAND;PROPERTIES" ${ARGN})
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  if(arg_PROPERTIES)
    set_tests_properties(${name} PROPERTIES ${arg_PROPERTIES})
  endif()
endfunction()

add_test(pass-short-form made)
add_case(pass-target COMMAND made)
add_case(pass-target-file COMMAND $<TARGET_FILE:made>)
add_case(pass-relative COMMAND ./made)
add_case(pass-from-folder COMMAND ../made PROPERTIES WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/below")
add_case(pass-cmake-env COMMAND "${CMAKE_COMMAND}" -E env A=1 $<TARGET_FILE:made>)
add_case(pass-shell COMMAND sh -c "./tool print word | grep word")
add_case(pass-host COMMAND "${CMAKE_COMMAND}" -E true)
add_case(pass-script COMMAND sh -c [[test "$(echo piped | "$@" copy)" = piped]] sh
         ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tool>)
add_case(pass-make-script COMMAND "${CMAKE_COMMAND}" -E create_symlink /bin/true late PROPERTIES FIXTURES_SETUP late)
add_case(pass-late-script COMMAND ./late PROPERTIES FIXTURES_REQUIRED late)
add_test(NAME pass-words COMMAND tool print "" "a;b" "[" [[${x} \]])
set_tests_properties(pass-words PROPERTIES PASS_REGULAR_EXPRESSION [[^
a.b
.
..x. \\
$]])
add_case(pass-will-fail COMMAND tool exit 3 PROPERTIES WILL_FAIL ON)
add_case(pass-own-path COMMAND made PROPERTIES ENVIRONMENT PATH=/absent)
add_case(pass-surroundings COMMAND tool surroundings PROPERTIES ENVIRONMENT "LEVEL=a b" TIMEOUT 50
         PASS_REGULAR_EXPRESSION "^LEVEL=a b\n#include <stdio.h>\n$")
add_case(pass-long-sleep COMMAND tool sleep 100)
add_case(skipped COMMAND tool exit 7 PROPERTIES SKIP_RETURN_CODE 7)
add_case(status COMMAND tool exit 134)
add_case(crash-will-fail COMMAND tool crash PROPERTIES WILL_FAIL ON)
add_case(crash-matches COMMAND tool crash PROPERTIES PASS_REGULAR_EXPRESSION before)
add_case(overslept COMMAND tool sleep 100 PROPERTIES TIMEOUT 50 WILL_FAIL ON)
add_case(missing COMMAND ./absent PROPERTIES WILL_FAIL ON)
add_case(script-will-fail COMMAND sh -c [["$@" exit 0 || exit 1]] sh
         ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tool> PROPERTIES WILL_FAIL ON)
