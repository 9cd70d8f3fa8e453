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
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(BUILD_SHARED_LIBS ON)
set(GGML_BACKEND_DL ON)
# The CPU back end serves the tests only, on the machine that built it.
foreach(unused NATIVE OPENMP BLAS METAL CPU_REPACK CUDA_FA CUDA_NCCL ALL_WARNINGS)
  set(GGML_${unused} OFF)
endforeach()
set(GGML_CUDA_FA_QUANTS f16-f16 CACHE STRING "")
set(GGML_CUDA_GRAPHS ON)
string(TOUPPER ${GPU} back_end)
set(GGML_${back_end} ON)
add_subdirectory(${SOURCE} ggml EXCLUDE_FROM_ALL)
add_custom_target(back_ends ALL)
add_dependencies(back_ends ggml-cpu ggml-${GPU})
