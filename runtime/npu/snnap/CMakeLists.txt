accept_add_npu_backend(snnap backend.cpp handshake.cpp)
target_include_directories(accept_npu_snnap PRIVATE ..)
target_compile_options(accept_npu_snnap PRIVATE -fno-exceptions -fno-rtti)

# Gives a variant the addresses that lie beside its bitstream.
function(_accept_link_snnap_settings target)
  set_property(TARGET ${target} PROPERTY ACCEPT_NEEDS_DESIGN TRUE)
  get_property(benchmark TARGET ${target} PROPERTY ACCEPT_BENCHMARK)
  get_property(file TARGET ${target} PROPERTY ACCEPT_GIVEN_BITSTREAM)
  if("${file}" STREQUAL "")
    get_property(file TARGET ${benchmark} PROPERTY ACCEPT_GIVEN_BITSTREAM)
  endif()
  if("${file}" STREQUAL "")
    return()
  endif()

  cmake_path(REPLACE_EXTENSION file LAST_ONLY .json)
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "${target}: the back end snnap needs ${file} beside its bitstream, such as\n"
      [[  {"format": 1, "input_address": "0xFFFF0000", "output_address": "0xFFFF8000", "batch_rows": 64}]])
  endif()
  _accept_read_settings("${file}" SNNAP input_address output_address batch_rows)
  set(why "only that much of on-chip memory is free")
  foreach(key input_address output_address)
    _accept_check_setting("${file}" SNNAP ${key} 0xFFFF0000 0xFFFFFDFC MULTIPLE_OF 4 BECAUSE "${why}")
  endforeach()
  _accept_check_setting("${file}" SNNAP batch_rows 1 16384)
  target_link_options(${target} PRIVATE
    LINKER:--defsym=accept_snnap_input_address=${SNNAP_INPUT_ADDRESS}
    LINKER:--defsym=accept_snnap_output_address=${SNNAP_OUTPUT_ADDRESS}
    LINKER:--defsym=accept_snnap_batch_rows=${SNNAP_BATCH_ROWS})
endfunction()
_accept_add_backend_hook(snnap _accept_link_snnap_settings)
