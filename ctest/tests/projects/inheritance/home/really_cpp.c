extern "C" int from_cpp() { return 1; }
