# Writes a source file whose pii::rule_files() holds the files under `folder`.
function(hushpage_embed_rules folder output)
  file(GLOB_RECURSE names RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/*.json)
  set(entries "")
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} content)
    string(APPEND entries "      {\"${name}\", R\"rules(${content})rules\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "pii/rules.h"

const std::map<std::string_view, std::string_view>& hushpage::pii::rule_files() {
  static const std::map<std::string_view, std::string_view> files = {
@entries@  };
  return files;
}
]])
endfunction()
