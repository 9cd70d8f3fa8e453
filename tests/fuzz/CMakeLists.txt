add_executable(hushpage_fuzzer fuzzer.cc exercise_compound.cc exercise_decoders.cc exercise_parsers.cc exercise_text.cc)
target_include_directories(hushpage_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(hushpage_fuzzer PRIVATE hushpage)
target_link_options(hushpage_fuzzer PRIVATE -fsanitize=fuzzer)
