# accept_add_npu_check(<name> <source>)
#
# Lets the back end <name> refuse a network at build time. The source is compiled once for each network of an
# executable that uses the back end, with the back end's public usage requirements. After
# `#include ACCEPT_MLP_HEADER` it can static_assert on the constexpr accept_mlp `Accept::network::kMlp`.
function(accept_add_npu_check name source)
  cmake_path(ABSOLUTE_PATH source)
  set_property(TARGET accept_npu_${name} PROPERTY ACCEPT_NPU_CHECK "${source}")
  set_property(TARGET accept_npu_headers APPEND PROPERTY ACCEPT_CHECKED_BACKENDS ${name})
endfunction()
