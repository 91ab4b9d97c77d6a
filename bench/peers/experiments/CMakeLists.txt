# The target peers_experiments measures `accept exp` and `accept compare`. It needs python3 and hyperfine.
if(TARGET accept)
  set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
  add_custom_target(peers_experiments
    COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}"
    COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/measure.py" "${prefix}" "${CMAKE_CURRENT_BINARY_DIR}/work"
    DEPENDS accept USES_TERMINAL VERBATIM)
endif()
