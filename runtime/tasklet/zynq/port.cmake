# Tasklets are coroutines on one core.
target_sources(accept_tasklet PRIVATE zynq/scheduler.cpp zynq/switch.S)
