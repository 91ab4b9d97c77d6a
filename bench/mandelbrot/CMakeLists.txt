# Loop perforation. Each sweep is a curve of speed-up against error in `accept report`.
accept_add_benchmark(mandelbrot SOURCES mandelbrot.c ARGS -0.159 1.034 0.04 TEST_ARGS -1.768 0 0.06
                     METRIC image-difference OUTPUT mandelbrot.pgm MAX_ERROR 0.3 LABELS perforation)
accept_add_variant(mandelbrot rows SWEEP ROW_STRIDE 2 3 4 8)
accept_add_variant(mandelbrot depth SWEEP DEPTH 128 64 32)
accept_run_on_zynq(mandelbrot)
