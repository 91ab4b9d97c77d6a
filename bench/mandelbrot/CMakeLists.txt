# Loop perforation. Each sweep is a curve of speed-up against error in `accept report`.
accept_add_benchmark(mandelbrot SOURCES mandelbrot.c ARGS -0.745 0.13 0.04 TEST_ARGS -0.155 1.032 0.03
                     METRIC image-difference OUTPUT mandelbrot.pgm MAX_ERROR 0.5 LABELS perforation)
accept_add_variant(mandelbrot rows SWEEP ROW_STRIDE 2 3 4 6 8)
accept_add_variant(mandelbrot depth SWEEP DEPTH 128 64 32)
accept_run_on_zynq(mandelbrot)
