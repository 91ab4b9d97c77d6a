accept_add_tests(msp430 SOURCES board.cpp programs.cpp projects.cpp USES accept_lab
                 TAGS board endings library projects FIXTURES accept.msp430-programs)

add_test(NAME test.build-msp430-programs COMMAND "${CMAKE_CTEST_COMMAND}"
         --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/../projects/msp430" "${work}/msp430 programs"
         --build-generator Ninja --build-noclean
         --build-options --fresh --toolchain "${work}/the prefix/share/accept/toolchains/msp430.cmake")
set_tests_properties(test.build-msp430-programs PROPERTIES FIXTURES_REQUIRED accept.installed
                     FIXTURES_SETUP accept.msp430-programs ENVIRONMENT_MODIFICATION "HOME=set:${work}")
