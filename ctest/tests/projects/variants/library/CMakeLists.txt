add_library(offset STATIC offset.c)
target_include_directories(offset PUBLIC include)

add_library(other_offset STATIC offset.c)
target_include_directories(other_offset PRIVATE include)
target_compile_definitions(other_offset PRIVATE OTHER)
accept_add_variant(scale relinked LIBRARIES other_offset)
