accept_add_npu_backend(cpu backend.cpp)
