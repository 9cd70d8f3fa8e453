# What `cmake --install` and the Debian package hold. The component "program" is also the wheel's.

# Plain lib/, so that the program and the libraries find lib/hushpage/ under any prefix.
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The static libraries show the tests and the front ends all of src/. Users get shared ones, which
# show include/hushpage alone.
function(hushpage_shared_library target file export_name)
  set(empty ${PROJECT_BINARY_DIR}/empty.cc)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(${target} SHARED ${empty})
  foreach(part IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${part}>)
    target_link_libraries(${target} PRIVATE ${part})
  endforeach()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${export_name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:include>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  install(TARGETS ${target} EXPORT hushpage)
  configure_file(cmake/hushpage.pc.in ${file}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file}.pc DESTINATION lib/pkgconfig)
endfunction()

hushpage_shared_library(hushpage_core_shared hushpage-core core hushpage_core)
install(DIRECTORY include/hushpage TYPE INCLUDE)
install(EXPORT hushpage NAMESPACE hushpage:: FILE hushpage-config.cmake DESTINATION lib/cmake/hushpage)
write_basic_package_version_file(hushpage-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/hushpage-config-version.cmake DESTINATION lib/cmake/hushpage)
install(FILES LICENSE TYPE DOC RENAME copyright)
if(HUSHPAGE_CORE_ONLY)
  return()
endif()
install(FILES models/yunet/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/yunet COMPONENT program)

hushpage_shared_library(hushpage_shared hushpage hushpage hushpage hushpage_core)
install(TARGETS hushpage_cli COMPONENT program)
install(TARGETS hushpage_worker DESTINATION lib/hushpage COMPONENT program)
install(FILES third_party/cpp-httplib/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/cpp-httplib COMPONENT program)
install(FILES SECURITY.md README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES models/hushpage-pii/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/models/hushpage-pii COMPONENT program)
if(HUSHPAGE_PDFIUM)
  install(FILES ${HUSHPAGE_PDFIUM} DESTINATION lib/hushpage COMPONENT program)
  cmake_path(GET HUSHPAGE_PDFIUM PARENT_PATH pdfium_folder)
  file(GLOB pdfium_licences ${pdfium_folder}/../pypdfium2-*.dist-info/licenses)
  list(TRANSFORM pdfium_licences APPEND /)
  install(DIRECTORY ${pdfium_licences} DESTINATION ${CMAKE_INSTALL_DOCDIR}/pdfium COMPONENT program)
endif()

set(texts ${PROJECT_BINARY_DIR}/share)
set(manual ${texts}/man/man1/hushpage.1)
set(bash ${texts}/bash-completion/completions/hushpage)
set(fish ${texts}/fish/vendor_completions.d/hushpage.fish)
file(MAKE_DIRECTORY ${texts}/man/man1 ${texts}/bash-completion/completions ${texts}/fish/vendor_completions.d)
add_custom_command(OUTPUT ${manual} ${bash} ${fish} DEPENDS hushpage_cli
  COMMAND hushpage_cli manual > ${manual}
  COMMAND hushpage_cli completion bash > ${bash}
  COMMAND hushpage_cli completion fish > ${fish})
add_custom_target(hushpage_texts ALL DEPENDS ${manual} ${bash} ${fish})
install(DIRECTORY ${texts}/ TYPE DATA)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Reads documents and removes personal data, on your own device")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The program, the C and C++ libraries, and their headers.")
set(CPACK_PACKAGE_CONTACT "The hushpage project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Loaded at run time, so dpkg cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libtesseract5, tesseract-ocr-eng, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libheif1, libpangoft2-1.0-0, tesseract-ocr-deu, tesseract-ocr-fas, tesseract-ocr-fra, tesseract-ocr-spa")
include(CPack)
