# The main job in a user's C project, with the kernel in a library. The test adds the top file and the network.
accept_add_network(ik FILE ../ik.network)
add_library(kinematics STATIC kinematics.c)
target_link_libraries(kinematics PRIVATE ik)

accept_add_benchmark(arm SOURCES arm.c METRIC mean-relative-error)
target_link_libraries(arm PRIVATE kinematics)
accept_add_variant(arm cpu NPU cpu)
accept_run_on_zynq(arm)
