# Takes the result.json of a `cpu` variant and then that of its `fpga` variant.
# Fails unless fixed point costs at most one percentage point of error.
$1 == "\"error\":" { errors[++count] = 100 * $2 }
/"status": "skipped"/ { skipped = 1 }
END {
  if (skipped) exit 77
  printf "error: %.3f%% in float, %.3f%% in the FPGA\n", errors[1], errors[2]
  exit count != 2 || errors[2] > errors[1] + 1
}
