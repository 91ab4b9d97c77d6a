accept_add_tests(npu SOURCES kernel.cpp workflow.cpp USES accept_training TAGS kernel workflow
                 FIXTURES accept.installed)
