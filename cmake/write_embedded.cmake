# Writes the source file of hushpage_embed.
file(WRITE ${output} "#include \"${header}\"

const std::map<std::string_view, std::string_view>& ${function}() {
  static const std::map<std::string_view, std::string_view> files = {
")
foreach(path IN LISTS paths)
  file(RELATIVE_PATH name ${folder} ${path})
  file(SIZE ${path} size)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
  file(APPEND ${output} "      {\"${name}\", {\"${escapes}\", ${size}}},\n")
endforeach()
file(APPEND ${output} "  };\n  return files;\n}\n")
