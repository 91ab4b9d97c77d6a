# The benchmark in home/ has a setting of every kind. Each other folder has settings that break it.
# package/inheritance.cpp adds the sources.
cmake_minimum_required(VERSION 3.25)
project(Inheritance C)
find_package(Accept REQUIRED)

macro(set_foreign_settings)
  add_compile_definitions(FOREIGN)
  add_compile_options(-DFOREIGN)
  add_link_options(--foreign)
  link_libraries(foreign)
  string(APPEND CMAKE_C_FLAGS " -DFOREIGN")
  string(APPEND CMAKE_C_FLAGS_RELEASE " -DFOREIGN")
  string(APPEND CMAKE_EXE_LINKER_FLAGS " --foreign")
  set(CMAKE_C_EXTENSIONS OFF)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
  set(CMAKE_UNITY_BUILD ON)
  set_property(DIRECTORY PROPERTY RULE_LAUNCH_LINK false)
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/home/main.c" PROPERTY COMPILE_DEFINITIONS FOREIGN)
  if(CMAKE_VERSION VERSION_LESS 4)
    add_definitions(-DFOREIGN_TOO -fno-such-option)
  endif()
endmacro()

# It reads a property of whatever program links it.
add_library(flavour INTERFACE)
target_compile_definitions(flavour INTERFACE FLAVOUR=$<TARGET_PROPERTY:MY_FLAVOUR>)

add_subdirectory(home)
add_subdirectory(sibling)

add_compile_definitions(FOREIGN)
string(APPEND CMAKE_C_FLAGS " -DFOREIGN")
accept_add_variant(k above DEFINITIONS UNUSED=1)
target_compile_definitions(k PRIVATE LATE=1)
