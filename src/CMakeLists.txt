function(hushpage_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cc")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The models, from RGB pixels or text to their output: no PDF, codec or network library.
hushpage_sources(core_sources base checkpoint core generate image models nn ops text tokenizer)
hushpage_sources(ggml_sources ops/ggml)
list(REMOVE_ITEM core_sources ${ggml_sources} ${CMAKE_CURRENT_SOURCE_DIR}/text/language.cc)
# Its part of the C API.
set(core_api capi/boundary.cc capi/models.cc jobs/option_table.cc jobs/options.cc)
add_library(hushpage_core STATIC ${core_sources} ${core_api})
target_include_directories(hushpage_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hushpage_core
  PUBLIC Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE hwy::hwy ICU::uc ICU::i18n nlohmann_json::nlohmann_json simdjson::simdjson OpenSSL::Crypto)
target_include_directories(hushpage_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(base/version.cc PROPERTIES
  COMPILE_DEFINITIONS HUSHPAGE_VERSION="${PROJECT_VERSION}")
set(tiled_kernels attention attention_rounded convolutions multiply_bytes multiply_few_rows
  multiply_packed multiply_rounded)
list(TRANSFORM tiled_kernels REPLACE ".+" "ops/cpu/\\0.cc")
# Otherwise GCC reorders the unrolled register tile until its sums spill, which costs a tenth.
set_source_files_properties(${tiled_kernels} PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
# On Arm it also moves their loads ahead until the tile no longer fits the 32 registers.
set_property(SOURCE ${tiled_kernels} ops/cpu/multiply_streamed.cc APPEND PROPERTY
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns>)
# The register tiles are arrays of vectors, which sizeless vectors forbid.
target_compile_definitions(hushpage_core PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

hushpage_ggml_objects(hushpage_ggml ${ggml_sources})
set_source_files_properties(ops/ggml/back_ends.cc PROPERTIES
  COMPILE_DEFINITIONS HUSHPAGE_BACK_END="${HUSHPAGE_GPU}")
if(HUSHPAGE_GPU)
  target_sources(hushpage_core PRIVATE $<TARGET_OBJECTS:hushpage_ggml>)
  target_link_libraries(hushpage_core PRIVATE ${HUSHPAGE_GGML_BASE})
  set_source_files_properties(ops/device.cc PROPERTIES
    COMPILE_DEFINITIONS HUSHPAGE_GGML COMPILE_OPTIONS "-isystem;${HUSHPAGE_GGML}/source/include")
endif()
# A kernel includes itself once for each instruction set.
file(GLOB kernels ops/cpu/*.cc)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
hushpage_join_folders(hushpage_core HOT image COLD capi jobs)
if(HUSHPAGE_CORE_ONLY)
  return()
endif()

hushpage_sources(library_sources catalog codecs document evidence formats jobs layout ocr pdf
  pii readers redaction sandbox sources)
list(TRANSFORM core_api PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM library_sources ${core_api})
hushpage_sources(hub_sources hub)
add_library(hushpage_hub OBJECT ${hub_sources})
target_link_libraries(hushpage_hub PUBLIC hushpage_core CURL::libcurl PRIVATE nlohmann_json::nlohmann_json)
hushpage_join_folders(hushpage_hub COLD hub)
add_executable(hushpage_fetch_model EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/fetch_model.cc)
target_link_libraries(hushpage_fetch_model PRIVATE hushpage_hub)

add_library(hushpage STATIC ${library_sources} $<TARGET_OBJECTS:hushpage_hub> capi/session.cc text/language.cc)
hushpage_embed(hushpage pii/rules.h hushpage::pii::rule_files ${CMAKE_CURRENT_SOURCE_DIR}/pii/rules *.json)
hushpage_embed(hushpage catalog/checkpoints.h hushpage::built_in_adapter ${PROJECT_SOURCE_DIR}/models/hushpage-pii
  *.json *.safetensors)
hushpage_embed(hushpage evidence/faces.h hushpage::evidence::face_model_files ${PROJECT_SOURCE_DIR}/models/yunet
  *.safetensors)
add_library(hushpage::hushpage ALIAS hushpage)
target_include_directories(hushpage SYSTEM PRIVATE ${HEIF_INCLUDE_DIR} ${TESSERACT_INCLUDE_DIR})
set(parser_libraries LibXml2::LibXml2 JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::webp PkgConfig::exif
  PkgConfig::leptonica PkgConfig::zxing ZLIB::ZLIB PkgConfig::zip PkgConfig::gmime PkgConfig::gsf PkgConfig::md4c PkgConfig::qpdf
  PkgConfig::lcms PkgConfig::re2 OpenSSL::Crypto ICU::uc ICU::i18n simdjson::simdjson ${CLD2_LIBRARY}
  $<$<PLATFORM_ID:Linux>:PkgConfig::seccomp> Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(hushpage
  PUBLIC hushpage_core
  PRIVATE ${parser_libraries} CURL::libcurl PkgConfig::edlib ${PHONENUMBER_LIBRARY}
          PkgConfig::protobuf nlohmann_json::nlohmann_json)
string(REGEX MATCH "^[0-9]+" zxing_major ${zxing_VERSION})
set_source_files_properties(evidence/zxing.cc PROPERTIES COMPILE_DEFINITIONS HUSHPAGE_ZXING_MAJOR=${zxing_major})

# Clang rejects the headers of qpdf 11.3 as C++20.
set_source_files_properties(pdf/structure.cc pdf/saved_objects.cc pdf/rebuild/probe.cc
  pdf/copy/content_filter.cc pdf/copy/stored_objects.cc PROPERTIES COMPILE_OPTIONS -std=c++17)

hushpage_sources(cli_sources cli server)
add_executable(hushpage_cli ${cli_sources})
set_target_properties(hushpage_cli PROPERTIES OUTPUT_NAME hushpage)
hushpage_embed(hushpage_cli server/assets.h hushpage::server::review_files ${CMAKE_CURRENT_SOURCE_DIR}/server/review *)
hushpage_embed(hushpage_cli server/assets.h hushpage::server::openapi_files ${PROJECT_SOURCE_DIR}/docs openapi.yaml)
target_link_libraries(hushpage_cli PRIVATE
  hushpage CLI11::CLI11 ICU::uc ICU::i18n nlohmann_json::nlohmann_json)
target_include_directories(hushpage_cli SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party/cpp-httplib)

# It starts for every job, and each library takes time to load. So where the toolchain is known to
# drop the code that needs the others, it gets only the parsers' libraries.
add_executable(hushpage_worker worker/main.cc)
set_target_properties(hushpage_worker PROPERTIES OUTPUT_NAME hushpage-worker
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hushpage)
if(HUSHPAGE_SANITIZERS OR NOT CMAKE_BUILD_TYPE STREQUAL Release OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU
   OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^(12|14)[.]")
  target_link_libraries(hushpage_worker PRIVATE hushpage)
else()
  target_include_directories(hushpage_worker PRIVATE $<TARGET_PROPERTY:hushpage_core,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(hushpage_worker PRIVATE $<TARGET_FILE:hushpage> $<TARGET_FILE:hushpage_core>
    ${parser_libraries})
  target_link_options(hushpage_worker PRIVATE LINKER:--gc-sections,--as-needed)
  add_dependencies(hushpage_worker hushpage)
endif()
add_dependencies(hushpage_cli hushpage_worker)

# The same names serve each writer, and the search is the one hot loop of its folder.
set_source_files_properties(formats/markdown_writer.cc formats/text_writer.cc jobs/search.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
hushpage_join_folders(hushpage HOT codecs evidence ocr pdf pdf/rebuild COLD capi catalog jobs)
hushpage_join_folders(hushpage_cli COLD cli server)
