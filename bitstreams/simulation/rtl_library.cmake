include_guard(GLOBAL)

# _accept_find_verilator(<reason-variable>)
#
# Sets ACCEPT_VERILATOR. The variable gets the reason why the RTL cannot be simulated, or is left empty.
function(_accept_find_verilator reason)
  set(${reason} "" PARENT_SCOPE)
  find_program(ACCEPT_VERILATOR verilator DOC "Verilator, which simulates the NPU's RTL")
  set(version "")
  if(ACCEPT_VERILATOR)
    execute_process(COMMAND "${ACCEPT_VERILATOR}" --version OUTPUT_VARIABLE version ERROR_QUIET)
  endif()
  if(NOT version MATCHES "^Verilator ([5-9]|[1-9][0-9])\\.")
    set(${reason} "the NPU's RTL needs Verilator 5 or later: install the package verilator" PARENT_SCOPE)
  endif()
endfunction()

# _accept_add_rtl_library(<target> <spec-folder>)
#
# A native library of SimulatedNpu, for the spec generated into the folder. Verilator runs at configure
# time, because it chooses the names of its files. Its own verilate() spends seconds on compiler checks.
function(_accept_add_rtl_library target spec_folder)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_verilated")
  file(GLOB rtl "${here}/../rtl/*.v" "${here}/../rtl/*.sv")
  list(PREPEND rtl "${spec_folder}/npu_spec.vh")

  # It works on copies, because it cannot take a path with a space.
  set(copies "")
  foreach(source IN LISTS rtl)
    cmake_path(GET source FILENAME name)
    configure_file("${source}" "${folder}/${name}" COPYONLY)
    list(APPEND copies ${name})
  endforeach()
  execute_process(COMMAND "${ACCEPT_VERILATOR}" --cc -O3 -Wno-fatal --output-split 0 --Mdir .
    --top-module accept_npu --prefix Vaccept_npu ${copies}
    WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${ACCEPT_VERILATOR}" --getenv VERILATOR_ROOT
    OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE)

  # Files of an earlier spec may be left in the folder, so ask which are current.
  file(READ "${folder}/Vaccept_npu_classes.mk" listing)
  string(REGEX MATCHALL "\n[\t ]+[A-Za-z0-9_]+" classes "${listing}")
  list(TRANSFORM classes REPLACE "^[\n\t ]+(.+)" "#include \"\\1.cpp\"\n")
  list(JOIN classes "" text)
  file(CONFIGURE OUTPUT "${folder}/all.cpp" CONTENT "${text}")
  # -O2 would simulate a tenth faster and take three times as long to compile.
  set_source_files_properties("${folder}/all.cpp" PROPERTIES COMPILE_OPTIONS "-w;-O1;-g0")

  find_package(Threads REQUIRED)
  add_library(${target} STATIC "${folder}/all.cpp" "${here}/acp_memory.cpp" "${here}/simulated_npu.cpp")
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -O2)
  target_include_directories(${target} PUBLIC "${here}" "${here}/../../runtime/npu" "${spec_folder}")
  target_include_directories(${target} SYSTEM PRIVATE "${folder}" "${root}/include" "${root}/include/vltstd")
  target_link_libraries(${target} PRIVATE Threads::Threads)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()
