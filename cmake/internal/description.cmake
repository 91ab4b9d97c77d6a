# Run descriptions: the JSON that tells the `accept` program how to run one test (ctest/runs/description.hpp).
#
# The public functions gather JSON members in the target properties ACCEPT_SETTINGS and ACCEPT_BOARD_SETTINGS.
# A variant's follow its benchmark's, and the last of a name wins.

function(_accept_json_string result text)
  if(text MATCHES "[^] !#%-[^-~]")
    string(REPLACE "\\" "\\\\" text "${text}")
    string(REPLACE "\"" "\\\"" text "${text}")
    string(REPLACE "$<" "\\u0024<" text "${text}") # Not a generator expression.
    foreach(code RANGE 1 31)
      string(ASCII ${code} character)
      string(HEX "${character}" digits)
      string(REPLACE "${character}" "\\u00${digits}" text "${text}")
    endforeach()
  endif()
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

# Each of these adds to `settings` the member for arg_<keyword>, if that was given.

macro(_accept_set_number keyword member)
  if(DEFINED arg_${keyword})
    string(APPEND settings "  \"${member}\": ${arg_${keyword}},\n")
  endif()
endmacro()

macro(_accept_set_text keyword member)
  if(DEFINED arg_${keyword})
    _accept_json_string(text "${arg_${keyword}}")
    string(APPEND settings "  \"${member}\": ${text},\n")
  endif()
endmacro()

macro(_accept_set_file target keyword member)
  if(DEFINED arg_${keyword})
    _accept_find_file(arg_${keyword} ${target} ${keyword} "${arg_${keyword}}")
    _accept_set_text(${keyword} ${member})
  endif()
endmacro()

macro(_accept_set_words keyword member)
  if(DEFINED json_${keyword})
    string(REGEX REPLACE "^, (.*)" "\\1" text "${json_${keyword}}")
    string(APPEND settings "  \"${member}\": [${text}],\n")
  endif()
endmacro()

function(_accept_description_file result target)
  set(${result} "${CMAKE_BINARY_DIR}/accept-runs/${target}.json" PARENT_SCOPE)
endfunction()

function(_accept_write_description target)
  get_property(arg_BENCHMARK TARGET ${target} PROPERTY ACCEPT_BENCHMARK)
  if(NOT arg_BENCHMARK)
    set(arg_BENCHMARK ${target})
  endif()
  set(owners ${arg_BENCHMARK} ${target})
  list(REMOVE_DUPLICATES owners)
  set(settings "")
  foreach(property ACCEPT_SETTINGS ACCEPT_BOARD_SETTINGS)
    foreach(owner IN LISTS owners)
      get_property(members TARGET ${owner} PROPERTY ${property})
      string(APPEND settings "${members}")
    endforeach()
  endforeach()

  set(arg_BUILD_FOLDER "${CMAKE_BINARY_DIR}")
  _accept_set_text(BUILD_FOLDER build_folder)
  set(platform host)
  if(ACCEPT_ZYNQ)
    set(platform zynq)
    _accept_boards_file(arg_BOARDS)
    _accept_set_text(BOARDS boards_file)
    # What a back end that models hardware asks for.
    get_property(arg_SKIP_EMULATED TARGET ${target} PROPERTY ACCEPT_SKIP_EMULATED)
    _accept_set_text(SKIP_EMULATED skip_emulated)
    string(APPEND settings
           "  \"companion\": \"$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},ACCEPT_COMPANION>>\",\n"
           "  \"needs_bitstream\": $<IF:$<BOOL:$<TARGET_PROPERTY:${target},ACCEPT_NEEDS_BITSTREAM>>,true,false>,\n")
  endif()
  string(CONCAT json "{\n  \"format\": 1,\n  \"name\": \"${target}\",\n  \"benchmark\": \"${arg_BENCHMARK}\",\n"
         "${settings}  \"platform\": \"${platform}\",\n  \"program\": \"$<TARGET_FILE:${target}>\"\n}\n")
  _accept_description_file(file ${target})
  file(GENERATE OUTPUT "${file}" CONTENT "${json}")
endfunction()

# The cache variable ACCEPT_BOARDS as an absolute path. Without it, the `accept` program looks further.
function(_accept_boards_file result)
  set(file "${ACCEPT_BOARDS}")
  if(file)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
  endif()
  set(${result} "${file}" PARENT_SCOPE)
endfunction()
set(ACCEPT_BOARDS "" CACHE FILEPATH "The boards file. Default: $ACCEPT_BOARDS, ~/.config/accept/boards.toml")
