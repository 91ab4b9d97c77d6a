accept_add_tests(package SOURCES diagnostics.cpp package.cpp toolchains.cpp
                 TAGS catch2 diagnostics fetch package toolchains FIXTURES accept.installed)
