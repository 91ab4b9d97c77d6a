# One folder a platform. Each defines one object, which makes itself known as the program starts, so a platform is
# added by adding a folder. Link accept_platforms to have them all.
add_library(accept_platforms INTERFACE)

# accept_add_platform(<name> SOURCES <file>... [USES <library>...] [EMBED <file>...])
function(accept_add_platform name)
  accept_add_part(platforms/${name} TYPE OBJECT USES accept_runs ${ARGN})
  target_link_libraries(accept_platforms INTERFACE accept_platforms_${name} $<TARGET_OBJECTS:accept_platforms_${name}>)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
