accept_add_tests(package SOURCES descriptions.cpp diagnostics.cpp existing.cpp inheritance.cpp package.cpp
                         platforms.cpp toolchains.cpp
                 TAGS catch2 descriptions diagnostics existing fetch inheritance package platforms toolchains
                 FIXTURES accept.installed)
