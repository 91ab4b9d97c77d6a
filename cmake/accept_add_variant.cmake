# accept_add_variant(<benchmark> <variant> [<keyword> <value>...]...)
#
# Builds a benchmark another way, as the executable and test <benchmark>.<variant>, and scores it against the
# benchmark. It has the benchmark's sources, includes, definitions, options and libraries, later ones too.
#
#   NPU <back-end>          sends accept_npu_map through Accept::npu_<back-end>, and adds the label npu;
#                           `fpga` adds rtl too. Off the Zynq, a variant on `fpga` or `snnap` is left out
#   DEFINITIONS <def>...    these replace the benchmark's of the same name
#   SWEEP <name> <value>... adds <benchmark>.<variant>-<value> for each value instead, with <name> defined as it
#   OPTIONS <option>...     compile options
#   LIBRARIES <lib>...      linked ahead of the benchmark's
#   MAX_ERROR <fraction>    replaces the benchmark's
#   SKIP_CODE <n>           replaces the benchmark's
#   LABELS <label>...       for CTest, beside the benchmark's
#   WITHOUT_LABELS <label>...  those that it would get, and should not
function(accept_add_variant benchmark variant)
  if(variant MATCHES "^(NPU|DEFINITIONS|SWEEP|OPTIONS|LIBRARIES)$")
    message(FATAL_ERROR "accept_add_variant(${benchmark}): give the variant a name before ${variant}.")
  endif()
  _accept_parse_arguments(2 ${ARGC} "NPU;MAX_ERROR;SKIP_CODE"
    "DEFINITIONS;SWEEP;OPTIONS;LIBRARIES;LABELS;WITHOUT_LABELS")
  set(is_benchmark FALSE)
  if(TARGET ${benchmark})
    get_property(is_benchmark TARGET ${benchmark} PROPERTY ACCEPT_IS_BENCHMARK)
  endif()
  if(NOT is_benchmark)
    message(FATAL_ERROR "${call}: there is no such benchmark. Call accept_add_benchmark(${benchmark} ...) first.")
  endif()
  _accept_check_number(MAX_ERROR number "a fraction, such as 0.05 for 5%")
  _accept_check_number(SKIP_CODE integer "a whole number")
  get_property(scored_by TARGET ${benchmark} PROPERTY ACCEPT_SCORED_BY)
  if(DEFINED arg_MAX_ERROR AND NOT scored_by)
    message(FATAL_ERROR "${call}: MAX_ERROR needs the benchmark to have METRIC or EVAL to measure the error.")
  endif()

  get_property(elsewhere GLOBAL PROPERTY ACCEPT_NPU_BACKENDS_ELSEWHERE)
  if(DEFINED arg_NPU AND arg_NPU IN_LIST elsewhere)
    return()
  endif()

  if(DEFINED arg_SWEEP)
    _accept_add_sweep(${benchmark}.${variant})
  else()
    _accept_add_one_variant(${benchmark}.${variant})
  endif()
endfunction()

function(_accept_add_sweep family)
  set(values "${arg_SWEEP}")
  list(POP_FRONT values knob)
  if(NOT knob MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR "${values}" STREQUAL "")
    message(FATAL_ERROR "${call}: SWEEP takes a macro's name and then its values, as in SWEEP STRIDE 2 4 8.")
  endif()
  set(arg_SWEEP ${family})
  set(fixed ${arg_DEFINITIONS})
  list(FILTER fixed EXCLUDE REGEX "^${knob}(=|$)")
  foreach(value IN LISTS values)
    string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "_" suffix "${value}")
    if(TARGET ${family}-${suffix})
      message(FATAL_ERROR "${call}: the value ${value} of SWEEP makes a second variant ${family}-${suffix}.")
    endif()
    set(arg_DEFINITIONS ${fixed} "${knob}=${value}")
    _accept_add_one_variant(${family}-${suffix})
  endforeach()
endfunction()

function(_accept_add_one_variant name)
  _accept_clone_benchmark(${name} ${benchmark})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${arg_LIBRARIES})
  get_property(labels TARGET ${benchmark} PROPERTY ACCEPT_LABELS)
  if(DEFINED arg_NPU)
    _accept_use_backend(${name} ${arg_NPU})
    get_property(backend_labels TARGET Accept::npu_${arg_NPU} PROPERTY ACCEPT_LABELS)
    list(APPEND labels npu ${backend_labels})
  endif()

  set(settings "")
  _accept_set_text(NPU backend)
  _accept_set_text(SWEEP sweep)
  _accept_set_number(MAX_ERROR max_error)
  _accept_set_number(SKIP_CODE skip_code)
  list(APPEND labels ${arg_LABELS})
  list(REMOVE_ITEM labels "" ${arg_WITHOUT_LABELS})
  set_target_properties(${name} PROPERTIES ACCEPT_SETTINGS "${settings}" ACCEPT_LABELS "${labels}")
  set_property(TARGET ${benchmark} APPEND PROPERTY ACCEPT_VARIANTS ${name})
  get_property(on_zynq TARGET ${benchmark} PROPERTY ACCEPT_ON_ZYNQ)
  if(on_zynq OR NOT ACCEPT_ZYNQ)
    _accept_add_test(${name})
  endif()
endfunction()

function(_accept_use_backend target backend)
  if(NOT TARGET Accept::npu_${backend})
    get_property(backends GLOBAL PROPERTY ACCEPT_NPU_BACKENDS)
    list(JOIN backends ", " backends)
    message(FATAL_ERROR "${call}: there is no NPU back end \"${backend}\" in this build. Choose from ${backends}.")
  endif()
  set_property(TARGET ${target} PROPERTY ACCEPT_NPU ${backend})
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Accept::npu)
endfunction()
