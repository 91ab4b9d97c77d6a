# The package: the program, and as sources all that a user's build compiles. Paths in it are relative.

install(TARGETS accept DESTINATION bin)
install(DIRECTORY bitstreams cmake runtime toolchains DESTINATION share/accept
        PATTERN install.cmake EXCLUDE PATTERN subproject.cmake EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/accept/docs)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/accept)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME accept)
set(CPACK_PACKAGE_CONTACT "The Accept developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/build/")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "cmake (>= 3.25), g++, make | ninja-build")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc-arm-none-eabi, libstdc++-arm-none-eabi-newlib, qemu-system-arm")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "clang, gcc-12-source, gdb-multiarch, lld-19, msp430mcu, mspdebug, newlib-source, ocl-icd-opencl-dev, \
opencl-clhpp-headers, openocd, python3, verilator")
include(CPack)
