// It strides by the size of the launch, so it also runs as a single task.
kernel void vadd(global const int* a, global const int* b, global int* c, uint count) {
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) c[i] = a[i] + b[i];
}
