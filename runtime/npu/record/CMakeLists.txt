# Not an accelerator, so it has no public name. While it records, accept_npu_run uses the CPU.
_accept_add_npu_library(accept_npu_record recorder.cpp ../cpu/backend.cpp)
