find_package(benchmark REQUIRED)

add_executable(hushpage_bench kernels.cc machine.cc)
target_include_directories(hushpage_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(hushpage_bench PRIVATE hushpage_core hwy::hwy benchmark::benchmark_main)
# As for the kernels, whose register tile this file times.
set_source_files_properties(machine.cc PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)

add_executable(hushpage_extract_timer extract_timer.cc)
target_link_libraries(hushpage_extract_timer PRIVATE hushpage)

add_executable(hushpage_predict predict.cc)
target_link_libraries(hushpage_predict PRIVATE hushpage nlohmann_json::nlohmann_json)
