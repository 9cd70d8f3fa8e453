find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's back end in a package of its own, one build serves every later Python.
nanobind_add_module(_native NB_SUPPRESS_WARNINGS BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11 native.cc)
target_link_libraries(_native PRIVATE hushpage nlohmann_json::nlohmann_json)

# With the component "program", the prefix is the package: bin/ and lib/ lie as they do anywhere.
install(TARGETS _native DESTINATION lib COMPONENT python EXCLUDE_FROM_ALL)
file(GLOB nanobind_licence ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_licence} DESTINATION share/doc/hushpage/nanobind COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY hushpage/ DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
