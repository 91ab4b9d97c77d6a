#include <cstdio>
#include <string>

extern "C" char* greeting(const char* name);

int main(int argc, char** argv) { std::printf("%s\n", std::string(greeting(argv[argc - 1])).c_str()); }
