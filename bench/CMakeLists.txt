find_package(benchmark REQUIRED)

add_executable(hushpage_bench kernels.cc machine.cc)
target_include_directories(hushpage_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(hushpage_bench PRIVATE hushpage_core hwy::hwy benchmark::benchmark_main)
