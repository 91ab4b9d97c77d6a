find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(TBB REQUIRED)
add_executable(peers_reduction host.cpp peers.cpp)
# Left to itself, GCC keeps one vector of sums and waits for each addition.
set(several_sums -fvariable-expansion-in-unroller --param=max-variable-expansions-in-unroller=7)
set_property(SOURCE peers.cpp PROPERTY COMPILE_OPTIONS
             -O3 -march=native -ffast-math -funroll-loops "$<$<CXX_COMPILER_ID:GNU>:${several_sums}>")
target_link_libraries(peers_reduction PRIVATE Accept::runtime OpenMP::OpenMP_CXX TBB::tbb)
target_link_libraries(peers_reduction PRIVATE Accept::harness Accept::reduce)
