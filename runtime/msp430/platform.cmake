# The MSP430FR5969: what it is, and its port's sources and link options.
_accept_declare_platform("the MSP430" BARE_METAL BUILDS_ONLY_TESTS
  LACKS INPUTS DATA TEST_DATA STDIN OUTPUT STACK CXX
        Accept::npu Accept::snnap Accept::harness Accept::opencl Accept::reduce Accept::tasklet)

enable_language(ASM)
target_sources(accept_port PRIVATE
  msp430/clock.cpp msp430/console.cpp msp430/faults.cpp msp430/start.cpp msp430/vectors.S)
target_compile_options(accept_port PRIVATE -Oz)
target_compile_definitions(accept_port PRIVATE ACCEPT_CRC_TABLE_BITS=4 ACCEPT_PLACES_PER_LINE=4 ACCEPT_REASON_SIZE=160)

# If a program does not fit, only the table of memory usage gives both sizes.
set(script "${CMAKE_CURRENT_LIST_DIR}/msp430.ld")
target_link_options(accept_runtime INTERFACE "-T${script}" LINKER:--build-id,--print-memory-usage)
set_property(TARGET accept_runtime PROPERTY INTERFACE_LINK_DEPENDS "${script}")
