# A sensor classifier that is small enough for an MSP430, and loop perforation of it.
accept_add_benchmark(activity SOURCES activity.c ARGS 1 TEST_ARGS 2026 METRIC miss-rate MAX_ERROR 0.1
                     LABELS perforation)
accept_add_variant(activity perforated SWEEP STRIDE 2 4)
accept_run_on_msp430(activity)
accept_run_on_zynq(activity)
