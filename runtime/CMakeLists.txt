# All that is linked into a program. This folder is compiled as part of the user's project, so it first sets
# aside that project's own choices.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${ACCEPT_WARNINGS}" COMPILE_DEFINITIONS ""
                         INCLUDE_DIRECTORIES "" LINK_LIBRARIES "")
add_compile_options(-O2 -fno-lto)
if(NOT ACCEPT_WARNINGS)
  add_compile_options(-w)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)

# An install keeps its files' times, so after an upgrade they may seem older than what was compiled from the last.
if(TARGET Accept::accept)
  get_property(accept_program TARGET Accept::accept PROPERTY IMPORTED_LOCATION)
endif()
if(accept_program AND NOT TARGET accept-native)
  file(TIMESTAMP "${accept_program}" installed_at "%s")
  add_compile_definitions(ACCEPT_BUILT_AT=${installed_at})
endif()

add_library(accept_port OBJECT core/regions.cpp)
target_include_directories(accept_port PUBLIC core/include PRIVATE .)
target_compile_options(accept_port PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-threadsafe-statics>)

# The objects go straight into each executable: start-up code and system calls are not found in an archive,
# and a shared library must use the executable's.
add_library(accept_runtime INTERFACE)
add_library(Accept::runtime ALIAS accept_runtime)
target_link_libraries(accept_runtime INTERFACE
  accept_port "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:accept_port>>" -lm)

# Serves _accept_note_folder, which needs a target of a folder other than the user's.
add_library(accept_link_scope INTERFACE)

# The headers of ACCEPT's applications. As system headers, they give way to a user's own of the same names.
target_include_directories(accept_port SYSTEM PUBLIC app_mk/include)

if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${ACCEPT_PLATFORM}/platform.cmake")
  message(FATAL_ERROR "ACCEPT_PLATFORM is \"${ACCEPT_PLATFORM}\", and Accept has no such platform. "
                      "Leave it unset, and choose a platform with one of Accept's toolchain files.")
endif()
include(${ACCEPT_PLATFORM}/platform.cmake)
if(ACCEPT_BUILDING_RUNTIME)
  return()
endif()

# A toolchain file that has compiled all of that links it too. Headers are left, and options that vary by program.
if(ACCEPT_RUNTIME_DIR)
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES INTERFACE_COMPILE_DEFINITIONS)
    set_property(TARGET accept_runtime APPEND PROPERTY ${property} "$<TARGET_PROPERTY:accept_port,${property}>")
  endforeach()
  get_property(options TARGET accept_runtime PROPERTY INTERFACE_LINK_OPTIONS)
  list(FILTER options INCLUDE REGEX "\\$<")
  set_target_properties(accept_runtime PROPERTIES INTERFACE_LINK_OPTIONS "${options}" INTERFACE_LINK_LIBRARIES "")
  if(ACCEPT_WARNINGS) # Our own build compiles it again, to see them.
    get_directory_property(compiled BUILDSYSTEM_TARGETS)
    set_target_properties(${compiled} PROPERTIES EXCLUDE_FROM_ALL FALSE)
  endif()
endif()

# A library is compiled only if a program links it, so a platform that lacks one can still read the whole project.
add_subdirectory(simd)
add_subdirectory(harness)
add_subdirectory(opencl)
add_subdirectory(tasklet)
add_subdirectory(reduce)
add_subdirectory(npu)
