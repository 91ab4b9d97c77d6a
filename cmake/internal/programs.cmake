# Executables that are another executable built a different way.

# Adds the executable `name`, built from all that `benchmark` has by the end of configuring. It has a run
# description, with the benchmark's settings, and no test.
function(_accept_clone_benchmark name benchmark)
  add_executable(${name} ${ARGN})
  # The directory's options come with the benchmark's, in their place.
  set_target_properties(${name} PROPERTIES ACCEPT_BENCHMARK ${benchmark} COMPILE_OPTIONS "" LINK_LIBRARIES "")
  set_property(GLOBAL APPEND PROPERTY ACCEPT_CLONES ${name})
endfunction()

function(_accept_complete_clone name)
  get_property(benchmark TARGET ${name} PROPERTY ACCEPT_BENCHMARK)
  if(NOT TARGET "${benchmark}") # Only a network's recorder can be added before its benchmark.
    message(FATAL_ERROR "accept_add_network: TRAIN_ON names ${benchmark}, which is neither a benchmark nor a file.")
  endif()
  get_property(folder TARGET ${benchmark} PROPERTY SOURCE_DIR)
  get_property(build_folder TARGET ${benchmark} PROPERTY BINARY_DIR)
  get_property(sources TARGET ${benchmark} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    if(NOT IS_ABSOLUTE "${source}" AND NOT source MATCHES "^\\$<")
      if(EXISTS "${folder}/${source}")
        set(source "${folder}/${source}")
      else()
        set(source "${build_folder}/${source}")
      endif()
    endif()
    set_property(TARGET ${name} APPEND PROPERTY SOURCES "${source}")
  endforeach()

  # CMake sorts definitions, and a directory's cannot be taken back. Options come after them all.
  get_property(definitions TARGET ${name} PROPERTY COMPILE_DEFINITIONS)
  foreach(definition IN LISTS definitions)
    if(definition MATCHES "^([A-Za-z0-9_]+)(=|$)")
      set_property(TARGET ${name} APPEND PROPERTY COMPILE_OPTIONS "-U${CMAKE_MATCH_1}" "-D${definition}")
    endif()
  endforeach()
  list(FILTER definitions EXCLUDE REGEX "^[A-Za-z0-9_]+(=|$)")
  set_property(TARGET ${name} PROPERTY COMPILE_DEFINITIONS ${definitions})

  # The clone's own come last, so that they win.
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_DIRECTORIES
                   LINK_OPTIONS PRECOMPILE_HEADERS)
    get_property(inherited TARGET ${benchmark} PROPERTY ${property})
    get_property(own TARGET ${name} PROPERTY ${property})
    if(property STREQUAL "COMPILE_OPTIONS" AND own)
      list(REMOVE_ITEM inherited ${own}) # CMake keeps only the first of two equal options.
    endif()
    set_property(TARGET ${name} PROPERTY ${property} ${inherited} ${own})
  endforeach()
  # Here the first wins: a variant's library replaces what the benchmark's defines.
  get_property(inherited TARGET ${benchmark} PROPERTY LINK_LIBRARIES)
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${inherited})

  foreach(property ACCEPT_STACK COMPILE_FLAGS C_EXTENSIONS C_STANDARD CXX_EXTENSIONS CXX_STANDARD
                   INTERPROCEDURAL_OPTIMIZATION LINK_FLAGS)
    get_property(inherited TARGET ${benchmark} PROPERTY ${property})
    if(NOT "${inherited}" STREQUAL "")
      set_property(TARGET ${name} PROPERTY ${property} "${inherited}")
    endif()
  endforeach()
  get_property(dependencies TARGET ${benchmark} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  if(dependencies)
    add_dependencies(${name} ${dependencies})
  endif()
endfunction()

# Applies arg_STACK.
function(_accept_set_stack target)
  if(NOT DEFINED arg_STACK)
    return()
  elseif(NOT arg_STACK MATCHES "^[1-9][0-9]*$" OR arg_STACK GREATER 120)
    message(FATAL_ERROR "${call}: STACK is \"${arg_STACK}\". It must be a whole number of MiB from 1 to 120.")
  endif()
  set_property(TARGET ${target} PROPERTY ACCEPT_STACK ${arg_STACK})
endfunction()
