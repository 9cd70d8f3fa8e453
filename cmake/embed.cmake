# Adds to `target` a source file in which `function`, declared in `header`, gives the text of the
# files under `folder` that match `pattern`, by their names.
function(hushpage_embed target header function folder pattern)
  file(GLOB_RECURSE names RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/${pattern})
  set(entries "")
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} content)
    string(APPEND entries "      {\"${name}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  string(REGEX REPLACE ".*:" "" stem ${function})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cc)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "@header@"

const std::map<std::string_view, std::string_view>& @function@() {
  static const std::map<std::string_view, std::string_view> files = {
@entries@  };
  return files;
}
]])
  target_sources(${target} PRIVATE ${output})
endfunction()
