# ggml as we use it: its base library, its CPU back end and one GPU back end, each a shared library.
# It is a build of its own, so that our flags do not reach it and `make clean` does not cost an hour.
cmake_minimum_required(VERSION 3.25)
project(hushpage_ggml LANGUAGES C CXX)

set(GPU "" CACHE STRING "vulkan, cuda or metal; or cpu, for the CPU back end alone")
set(SOURCE "" CACHE PATH "The folder of ggml's source")
if(NOT GPU MATCHES "^(vulkan|cuda|metal|cpu)$")
  message(FATAL_ERROR "GPU must be vulkan, cuda or metal, not '${GPU}'")
endif()

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)
# A build's own search path ends in an empty entry, which means the current folder. ggml's base
# library needs none, since it is loaded before any back end.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(GIT_EXE OFF)  # It would take our commit for its own.
set(BUILD_SHARED_LIBS ON)
set(GGML_BACKEND_DL ON)
foreach(unused NATIVE OPENMP BLAS METAL CPU_REPACK CUDA_NCCL ALL_WARNINGS)
  set(GGML_${unused} OFF)
endforeach()
set(GGML_CUDA_FA_QUANTS f16-f16 CACHE STRING "")
set(GGML_CUDA_GRAPHS ON)
string(TOUPPER ${GPU} back_end)
set(GGML_${back_end} ON)
add_subdirectory(${SOURCE} ggml EXCLUDE_FROM_ALL)
if(GPU STREQUAL cuda)
  find_path(NVML_INCLUDE_DIR nvml.h PATH_SUFFIXES nvidia/cu13/include REQUIRED)
  get_target_property(folder ggml-cuda SOURCE_DIR)
  set_source_files_properties(${folder}/ggml-cuda.cu TARGET_DIRECTORY ggml-cuda PROPERTIES
    INCLUDE_DIRECTORIES ${NVML_INCLUDE_DIR})
endif()
add_custom_target(back_ends ALL)
add_dependencies(back_ends ggml-cpu ggml-${GPU})
