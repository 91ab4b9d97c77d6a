add_compile_definitions(FOLDER_DEFINITION=1)
add_compile_options(-DFOLDER_OPTION=1)
add_link_options(LINKER:--defsym=folder_link_option=1)
include_directories(include)
string(APPEND CMAKE_C_FLAGS " -DFOLDER_FLAG=1")
string(APPEND CMAKE_C_FLAGS_RELEASE " -DRELEASE_FLAG=1")
string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,-z,now")
set(CMAKE_INCLUDE_CURRENT_DIR ON)
if(CMAKE_VERSION VERSION_LESS 4)
  add_definitions(-DADDED=1 -fstack-protector-all)
endif()

add_library(Local::library INTERFACE IMPORTED)
target_compile_definitions(Local::library INTERFACE IMPORTED=1)

add_custom_command(OUTPUT generated.c COMMAND "${CMAKE_COMMAND}" -E echo "int generated = 1;" > generated.c VERBATIM)
add_custom_command(OUTPUT generated.h COMMAND "${CMAKE_COMMAND}" -E echo "enum { kHeader = 1 };" > generated.h VERBATIM)
accept_add_benchmark(k SOURCES main.c generated.c "$<$<CONFIG:Release>:really_cpp.c>" METRIC rmse MAX_ERROR 100)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS FILE_DEFINITION=1 COMPILE_OPTIONS -DFILE_OPTION=1
                            COMPILE_FLAGS -DFILE_FLAG=1 OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/generated.h")
set_source_files_properties(really_cpp.c PROPERTIES LANGUAGE CXX)
target_link_libraries(k PRIVATE Local::library flavour)
set_target_properties(k PROPERTIES MY_FLAVOUR 1 C_STANDARD 99 C_VISIBILITY_PRESET hidden ENABLE_EXPORTS ON
                      POSITION_INDEPENDENT_CODE ON BUILD_RPATH /nowhere LINK_FLAGS_RELEASE -Wl,--hash-style=both)

accept_add_variant(k beside)
add_subdirectory(inside)

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-DFOREIGN)
accept_add_variant(k later)
