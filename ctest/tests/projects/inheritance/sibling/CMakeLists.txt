add_library(Local::library INTERFACE IMPORTED)
target_compile_definitions(Local::library INTERFACE FOREIGN)
add_library(Local::extra INTERFACE IMPORTED)
target_compile_definitions(Local::extra INTERFACE EXTRA=2)

set_foreign_settings()
accept_add_variant(k sibling)

# What a variant declares comes from its own folder.
accept_add_variant(k library LIBRARIES Local::extra)
accept_add_variant(k property)
set_property(TARGET k.property PROPERTY MY_FLAVOUR 4)
add_custom_command(OUTPUT other.c COMMAND "${CMAKE_COMMAND}" -E echo "int generated = VALUE;" > other.c VERBATIM)
set_property(SOURCE other.c PROPERTY COMPILE_DEFINITIONS VALUE=5)
accept_add_variant(k sources SOURCES ../home/main.c ../home/really_cpp.c other.c)
