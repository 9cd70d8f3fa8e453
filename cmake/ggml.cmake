# Ops over ggml, which `make GPU=...` has unpacked and built beforehand: see cmake/ggml/.
set(HUSHPAGE_GPU "" CACHE STRING "ggml's back end: vulkan, cuda, metal, cpu, or empty for none")
set(HUSHPAGE_GGML ${PROJECT_SOURCE_DIR}/build/ggml CACHE PATH
  "Holds ggml's source in source/, and the build of each back end under its name")

# The target exists in every build, so that clang-tidy has commands for its files.
function(hushpage_ggml_objects name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${name} SYSTEM PRIVATE ${HUSHPAGE_GGML}/source/include)
endfunction()

if(NOT HUSHPAGE_GPU)
  return()
endif()

set(ggml_base libggml-base${CMAKE_SHARED_LIBRARY_SUFFIX})
set(ggml_files ${ggml_base} libggml-cpu.so libggml-${HUSHPAGE_GPU}.so)
list(REMOVE_DUPLICATES ggml_files)
foreach(file IN LISTS ggml_files)
  configure_file(${HUSHPAGE_GGML}/${HUSHPAGE_GPU}/bin/${file} ${PROJECT_BINARY_DIR}/lib/hushpage/${file}
    COPYONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/lib/hushpage/${file} DESTINATION lib/hushpage COMPONENT program)
endforeach()
install(FILES ${HUSHPAGE_GGML}/source/LICENSE DESTINATION lib/hushpage RENAME LICENSE.ggml
  COMPONENT program)
set(HUSHPAGE_GGML_BASE ${PROJECT_BINARY_DIR}/lib/hushpage/${ggml_base})

# As own_folders() in src/base/platform.h. A build's own path would include the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(APPLE)
  list(APPEND CMAKE_INSTALL_RPATH @loader_path/../lib/hushpage @loader_path/hushpage)
else()
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/../lib/hushpage $ORIGIN/hushpage)
endif()
