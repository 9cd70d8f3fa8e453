find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS native.cc)
target_link_libraries(_native PRIVATE hushpage nlohmann_json::nlohmann_json)
target_compile_options(nanobind-static PRIVATE -w)

# With the component "program", the prefix is the package: bin/ and lib/ lie as they do anywhere.
install(TARGETS _native DESTINATION lib COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY hushpage/ DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
