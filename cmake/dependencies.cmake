find_package(Threads REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(CURL 7.85 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG 1.6.31 REQUIRED)
find_package(TIFF 4.5 REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp libwebpdemux)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(qpdf REQUIRED IMPORTED_TARGET libqpdf>=11)

# Headers only: libheif is loaded at run time, as PDFium is.
find_path(HEIF_INCLUDE_DIR libheif/heif.h REQUIRED)
