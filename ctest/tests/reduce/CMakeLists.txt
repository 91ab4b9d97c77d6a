accept_add_tests(reduce SOURCES host.cpp platforms.cpp USES Accept::reduce Accept::runtime
                 TAGS host sanitized zynq FIXTURES accept.installed)
target_include_directories(test-reduce PRIVATE "${PROJECT_SOURCE_DIR}/runtime/reduce")
