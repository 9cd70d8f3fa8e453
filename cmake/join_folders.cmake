# Most of a small file's time goes into the headers and templates that its neighbours use too. So
# the files of each folder are compiled as one, and their private names must differ. A file with
# options of its own stays apart.
#
# -O3 pays only in loops over pixels and numbers, and so is kept for the folders named after HOT.
# Those after COLD only pass work on.
function(hushpage_join_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 folders "" "" "HOT;COLD")
  if(NOT HUSHPAGE_JOIN_FOLDERS)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cc$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    if(folder IN_LIST folders_COLD)
      set(level -O1)
    elseif(folder IN_LIST folders_HOT)
      set(level -O3)
    else()
      set(level -O2)
    endif()
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
  endforeach()
endfunction()
