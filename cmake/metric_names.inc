// The names of the metrics, in the order of ctest/metrics/names.hpp. CMake and the accept program read this.
"mean-relative-error",
"row-relative-error",
"rmse",
"image-difference",
"miss-rate",
