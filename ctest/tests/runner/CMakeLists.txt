accept_add_tests(results SOURCES decoder.cpp metrics.cpp)
