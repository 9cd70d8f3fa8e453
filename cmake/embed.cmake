# Adds to `target` a source file in which `function`, declared in `header`, gives the content of the
# files under `folder` that match the patterns after it, by their names.
function(hushpage_embed target header function folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS ${ARGN})
  string(REGEX REPLACE ".*:" "" stem ${function})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cc)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_embedded.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Doutput=${output} -Dheader=${header} -Dfunction=${function}
            -Dfolder=${folder} "-Dpaths=${paths}" -P ${script})
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
