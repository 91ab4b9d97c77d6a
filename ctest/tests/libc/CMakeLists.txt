accept_add_tests(libc SOURCES flags.cpp frameworks.cpp posix.cpp TAGS flags frameworks posix FIXTURES accept.installed)
