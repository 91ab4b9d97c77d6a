accept_add_tests(package SOURCES descriptions.cpp diagnostics.cpp inheritance.cpp package.cpp platforms.cpp
                         toolchains.cpp
                 TAGS catch2 descriptions diagnostics fetch inheritance package platforms toolchains
                 FIXTURES accept.installed)
