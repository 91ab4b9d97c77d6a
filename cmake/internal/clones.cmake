# Clones: executables that are a benchmark built another way. Variants and the recorders of networks are clones.
#
# Until the project has been read, a clone holds only what was declared for it. Then the benchmark's is added.

# The target properties in which a clone's items follow its benchmark's.
function(_accept_list_properties result)
  set(${result} COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_DEPENDS
      LINK_DIRECTORIES LINK_OPTIONS PRECOMPILE_HEADERS PARENT_SCOPE)
endfunction()

# Those in which its words do, for a benchmark in `folder`.
function(_accept_flag_properties result folder)
  _accept_configuration(configuration "${folder}")
  set(${result} COMPILE_FLAGS LINK_FLAGS LINK_FLAGS_${configuration} PARENT_SCOPE)
endfunction()

# Those in which its value replaces the benchmark's. CMake cannot list the properties that a target has.
function(_accept_value_properties result folder)
  _accept_configuration(configuration "${folder}")
  set(properties
    ACCEPT_NO_RUNTIME ACCEPT_NPU ACCEPT_STACK AUTOMOC AUTORCC AUTOUIC BUILD_RPATH BUILD_RPATH_USE_ORIGIN
    BUILD_WITH_INSTALL_RPATH COMPILE_WARNING_AS_ERROR CROSSCOMPILING_EMULATOR CUDA_ARCHITECTURES
    CUDA_RESOLVE_DEVICE_SYMBOLS CUDA_RUNTIME_LIBRARY CUDA_SEPARABLE_COMPILATION CXX_MODULE_STD CXX_SCAN_FOR_MODULES
    DEFINE_SYMBOL DISABLE_PRECOMPILE_HEADERS ENABLE_EXPORTS Fortran_FORMAT Fortran_PREPROCESS HAS_CXX
    HIP_ARCHITECTURES INSTALL_RPATH INSTALL_RPATH_USE_LINK_PATH INTERPROCEDURAL_OPTIMIZATION
    INTERPROCEDURAL_OPTIMIZATION_${configuration} LINKER_LANGUAGE LINKER_TYPE LINK_DEPENDS_NO_SHARED
    LINK_LIBRARIES_ONLY_TARGETS LINK_LIBRARIES_STRATEGY LINK_LIBRARY_OVERRIDE LINK_SEARCH_END_STATIC
    LINK_SEARCH_START_STATIC LINK_WARNING_AS_ERROR LINK_WHAT_YOU_USE NO_SYSTEM_FROM_IMPORTED PCH_INSTANTIATE_TEMPLATES
    PCH_WARN_INVALID POSITION_INDEPENDENT_CODE RULE_LAUNCH_COMPILE RULE_LAUNCH_LINK SKIP_BUILD_RPATH UNITY_BUILD
    UNITY_BUILD_BATCH_SIZE UNITY_BUILD_CODE_AFTER_INCLUDE UNITY_BUILD_CODE_BEFORE_INCLUDE UNITY_BUILD_MODE
    UNITY_BUILD_RELOCATABLE UNITY_BUILD_UNIQUE_ID VISIBILITY_INLINES_HIDDEN)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  foreach(language IN LISTS languages)
    list(APPEND properties ${language}_COMPILER_LAUNCHER ${language}_EXTENSIONS ${language}_LINKER_LAUNCHER
         ${language}_STANDARD ${language}_STANDARD_REQUIRED ${language}_VISIBILITY_PRESET)
  endforeach()
  set(${result} ${properties} PARENT_SCOPE)
endfunction()

# The build type of a folder, as it stands in the names of properties and variables.
function(_accept_configuration result folder)
  get_directory_property(type DIRECTORY "${folder}" DEFINITION CMAKE_BUILD_TYPE)
  string(TOUPPER "${type}" type)
  set(${result} "${type}" PARENT_SCOPE)
endfunction()

function(_accept_join_properties result target)
  set(text "")
  foreach(property IN LISTS ARGN)
    get_property(value TARGET ${target} PROPERTY ${property})
    string(APPEND text "${value}")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Adds the clone `name`. It has a run description, with the benchmark's settings, and no test.
# `model` is the benchmark, or the variant whose declarations the clone will get.
function(_accept_clone_benchmark name benchmark model)
  get_property(model_folder TARGET ${model} PROPERTY BINARY_DIR)
  get_property(benchmark_folder TARGET ${benchmark} PROPERTY BINARY_DIR)
  if(benchmark_folder STREQUAL CMAKE_CURRENT_BINARY_DIR AND model_folder STREQUAL benchmark_folder)
    _accept_add_bare_executable(${name} "${benchmark_folder}")
  else()
    add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/folder_copy" "${CMAKE_BINARY_DIR}/accept-clones/${name}")
    _accept_output_folder(folder ${name})
    set_property(TARGET ${name} PROPERTY RUNTIME_OUTPUT_DIRECTORY "${folder}")
  endif()
  _accept_note_folder()
  _accept_avoid_result_files(${name})
  set_target_properties(${name} PROPERTIES ACCEPT_BENCHMARK ${benchmark} ACCEPT_FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
  set_property(GLOBAL APPEND PROPERTY ACCEPT_CLONES ${name})
  _accept_add_description(${name})
endfunction()

# An executable without the settings that CMake gives every new target of the current folder.
function(_accept_add_bare_executable name benchmark_folder)
  add_executable(${name})
  _accept_list_properties(lists)
  _accept_value_properties(values "${benchmark_folder}")
  _accept_configuration(configuration "${benchmark_folder}")
  foreach(property IN LISTS lists values ITEMS LINK_LIBRARIES MAP_IMPORTED_CONFIG_${configuration})
    set_property(TARGET ${name} PROPERTY ${property})
  endforeach()
endfunction()

# Gives the clone `name` what has been declared for the clone `model`.
function(_accept_copy_declarations name model)
  get_property(folder TARGET ${model} PROPERTY BINARY_DIR)
  _accept_list_properties(lists)
  _accept_flag_properties(flags "${folder}")
  _accept_value_properties(values "${folder}")
  foreach(property IN LISTS lists flags values queried_properties ITEMS ACCEPT_REPLACES_SOURCES LINK_LIBRARIES SOURCES)
    _accept_fill_property(${name} ${model} ${property})
  endforeach()
  get_property(declaring_folder TARGET ${model} PROPERTY ACCEPT_FOLDER)
  set_property(TARGET ${name} PROPERTY ACCEPT_FOLDER "${declaring_folder}")
  get_property(dependencies TARGET ${model} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  foreach(dependency IN LISTS dependencies)
    add_dependencies(${name} ${dependency})
  endforeach()
endfunction()

# Copies a property, unless `name` has a value of its own.
function(_accept_fill_property name model property)
  get_property(inherited TARGET ${model} PROPERTY ${property})
  if(NOT "${inherited}" STREQUAL "")
    get_property(own TARGET ${name} PROPERTY ${property})
    if("${own}" STREQUAL "")
      set_target_properties(${name} PROPERTIES ${property} "${inherited}")
    endif()
  endif()
endfunction()

# What the project's libraries ask of a program that links them: the properties that they read with
# $<TARGET_PROPERTY:name>, which may be the project's own, and the sources that they add.
function(_accept_library_requirements properties_result sources_result targets)
  set(text "")
  set(sources "")
  _accept_list_properties(properties)
  list(APPEND properties LINK_LIBRARIES SOURCES)
  list(TRANSFORM properties PREPEND INTERFACE_)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "_LIBRARY$")
      _accept_join_properties(more ${target} ${properties})
      string(APPEND text "${more}")
      get_property(more TARGET ${target} PROPERTY INTERFACE_SOURCES)
      list(APPEND sources ${more})
    endif()
  endforeach()
  _accept_find_queried_properties(queried "${text}")
  set(${properties_result} "${queried}" PARENT_SCOPE)
  set(${sources_result} "${sources}" PARENT_SCOPE)
endfunction()

function(_accept_find_queried_properties result text)
  string(REGEX MATCHALL "\\$<TARGET_PROPERTY:[A-Za-z0-9_]+>" properties "${text}")
  list(TRANSFORM properties REPLACE "^.*:(.*)>$" "\\1")
  list(REMOVE_DUPLICATES properties)
  list(FILTER properties EXCLUDE REGEX "OUTPUT_NAME") # Two programs would share one file.
  set(${result} "${properties}" PARENT_SCOPE)
endfunction()

# Adds all that the benchmark has. `queried_properties` and `library_sources` are from _accept_library_requirements.
function(_accept_complete_clone name)
  get_property(benchmark TARGET ${name} PROPERTY ACCEPT_BENCHMARK)
  get_property(folder TARGET ${benchmark} PROPERTY BINARY_DIR)
  get_property(declaring_folder TARGET ${name} PROPERTY ACCEPT_FOLDER)
  get_property(own_folder TARGET ${name} PROPERTY BINARY_DIR)
  _accept_inherit_sources()
  _accept_inherit_lists()

  _accept_flag_properties(flags "${folder}")
  foreach(property IN LISTS flags)
    get_property(inherited TARGET ${benchmark} PROPERTY ${property})
    get_property(own TARGET ${name} PROPERTY ${property})
    string(JOIN " " words ${inherited} ${own})
    set_property(TARGET ${name} PROPERTY ${property} ${words})
  endforeach()

  _accept_list_properties(lists)
  _accept_join_properties(text ${benchmark} ${lists} ${flags} BUILD_RPATH INSTALL_RPATH LINK_LIBRARIES SOURCES)
  _accept_find_queried_properties(queried "${text}")
  _accept_value_properties(values "${folder}")
  _accept_configuration(configuration "${folder}")
  foreach(property IN LISTS values queried queried_properties
          ITEMS MAP_IMPORTED_CONFIG_${configuration} PRECOMPILE_HEADERS_REUSE_FROM)
    _accept_fill_property(${name} ${benchmark} ${property})
  endforeach()
  get_property(symbol TARGET ${name} PROPERTY DEFINE_SYMBOL)
  if("${symbol}" STREQUAL "")
    string(MAKE_C_IDENTIFIER "${benchmark}_EXPORTS" symbol)
    set_property(TARGET ${name} PROPERTY DEFINE_SYMBOL ${symbol})
  endif()
  if(text MATCHES "\\\${?ORIGIN") # It finds its libraries by where it lies.
    set_property(TARGET ${name} PROPERTY RUNTIME_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:${benchmark}>")
  endif()

  if(NOT own_folder STREQUAL folder)
    _accept_inherit_folder(${name} ${benchmark})
  endif()
  # Whatever the build generates for the benchmark is then there, and is generated only once.
  add_dependencies(${name} ${benchmark})
endfunction()

function(_accept_inherit_sources)
  get_property(sources TARGET ${name} PROPERTY SOURCES)
  get_property(inherited TARGET ${benchmark} PROPERTY SOURCES)
  if(NOT own_folder STREQUAL folder)
    _accept_locate_sources(library_sources library_files "${folder}")
    _accept_locate_sources(inherited files "${folder}")
    _accept_locate_sources(sources own_files "${declaring_folder}")
    list(APPEND files ${library_files})
    list(REMOVE_ITEM own_files "" ${files}) # A file that the benchmark has too is compiled as it is there.
    _accept_copy_source_properties("${files}" "${folder}" "${own_folder}")
    _accept_copy_source_properties("${own_files}" "${declaring_folder}" "${own_folder}")
  endif()

  get_property(replaces TARGET ${name} PROPERTY ACCEPT_REPLACES_SOURCES)
  if(NOT replaces)
    get_property(modules TARGET ${benchmark} PROPERTY CXX_MODULE_SETS)
    if(NOT "${modules}" STREQUAL "")
      message(FATAL_ERROR "${name} cannot inherit the CXX_MODULES of ${benchmark}. Move them to a library.")
    endif()
    list(PREPEND sources ${inherited})
  endif()
  set_target_properties(${name} PROPERTIES SOURCES "${sources}")
endfunction()

function(_accept_inherit_lists)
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
  _accept_list_properties(properties)
  foreach(property IN LISTS properties)
    get_property(items TARGET ${benchmark} PROPERTY ${property})
    get_property(own TARGET ${name} PROPERTY ${property})
    if(property STREQUAL "COMPILE_OPTIONS")
      list(REMOVE_ITEM items "" ${own}) # CMake keeps only the first of two equal options.
    endif()
    if(NOT "${items}" STREQUAL "")
      set_target_properties(${name} PROPERTIES ${property} "${items};${own}")
    endif()
  endforeach()
  get_property(system_folders TARGET ${benchmark} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  get_property(include_folders TARGET ${benchmark} PROPERTY INCLUDE_DIRECTORIES)
  foreach(system_folder IN LISTS system_folders)
    if(system_folder IN_LIST include_folders)
      target_include_directories(${name} SYSTEM PRIVATE "${system_folder}")
    endif()
  endforeach()

  # Here the first wins: a variant's library replaces what the benchmark's defines.
  get_property(own TARGET ${name} PROPERTY LINK_LIBRARIES)
  get_property(inherited TARGET ${benchmark} PROPERTY LINK_LIBRARIES)
  _accept_import_libraries(own ${name} "${declaring_folder}")
  _accept_import_libraries(inherited ${name} "${folder}")
  set_property(TARGET ${name} PROPERTY LINK_LIBRARIES ${own} ${inherited})
endfunction()
