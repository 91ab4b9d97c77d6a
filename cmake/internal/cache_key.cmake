# For the toolchains, which keep what they have compiled in the user's cache.
include_guard(GLOBAL)

# Gives a name for all that a build depends on. Installed tools are told apart by size and date, and our own files
# by content.
function(_accept_cache_key result facts tools files)
  foreach(file IN LISTS tools)
    file(SIZE "${file}" size)
    file(TIMESTAMP "${file}" date UTC)
    list(APPEND facts ${size} ${date})
  endforeach()
  foreach(file IN LISTS files)
    file(SHA256 "${file}" hash)
    list(APPEND facts ${hash})
  endforeach()
  string(SHA256 key "${facts}")
  string(SUBSTRING ${key} 0 24 key)
  set(${result} ${key} PARENT_SCOPE)
endfunction()
