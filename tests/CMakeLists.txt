find_package(GTest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cc)
file(GLOB ggml_tests CONFIGURE_DEPENDS ops/ggml/*_test.cc)
list(REMOVE_ITEM test_sources ${ggml_tests})
if(HUSHPAGE_CORE_ONLY)
  list(FILTER test_sources INCLUDE REGEX "/tests/(base|checkpoint|generate|image|models|ops|tokenizer)/")
endif()
add_executable(hushpage_tests ${test_sources} support/deferred_ops.cc)
target_include_directories(hushpage_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hushpage_tests PRIVATE HUSHPAGE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(hushpage_tests PRIVATE
  hushpage_core hwy::hwy nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
# The code under test is optimised; the tests themselves only need to build quickly.
target_compile_options(hushpage_tests PRIVATE -O1)
add_test(NAME unit COMMAND hushpage_tests --gtest_brief=1)

hushpage_ggml_objects(hushpage_ggml_tests ${ggml_tests})
target_include_directories(hushpage_ggml_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hushpage_ggml_tests PRIVATE HUSHPAGE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(hushpage_ggml_tests PRIVATE nlohmann_json::nlohmann_json GTest::gmock)
if(HUSHPAGE_GPU)
  target_link_libraries(hushpage_tests PRIVATE hushpage_ggml_tests)
endif()
if(HUSHPAGE_CORE_ONLY)
  return()
endif()
target_sources(hushpage_tests PRIVATE fuzz/exercise_compound.cc fuzz/exercise_decoders.cc fuzz/exercise_parsers.cc fuzz/exercise_text.cc)
target_link_libraries(hushpage_tests PRIVATE hushpage)

# Only `make fuzz` links it, but it must always compile.
add_library(hushpage_fuzzer_entry OBJECT fuzz/fuzzer.cc)
target_include_directories(hushpage_fuzzer_entry PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hushpage_fuzzer_entry PRIVATE hushpage)

foreach(program render replay)
  add_executable(hushpage_${program} support/${program}.cc)
  target_link_libraries(hushpage_${program} PRIVATE hushpage)
endforeach()
