// hushpage-worker: the program in which files are parsed, drawn and read by OCR. See SECURITY.md.

#include <cstdio>
#include <string>

#include "evidence/zxing.h"
#include "ocr/tesseract.h"
#include "sandbox/service.h"
#include "sources/sandboxed/compound.h"
#include "sources/sandboxed/pages.h"

int main(int argc, char** argv) {
  using namespace hushpage;
  if (argc != 3) {
    std::fputs("This program is started by hushpage, to read files in a sandbox.\n", stderr);
    return static_cast<int>(ErrorCode::usage);
  }
  sandbox::serve([role = std::string(argv[1]), argument = std::string(argv[2])] {
    if (role == "pages") return sources::page_service(argument);
    if (role == "compound") return sources::compound_service();
    if (role == "ocr") return ocr::tesseract_service(argument);
    if (role == "barcodes") return evidence::zxing_service();
    fail(ErrorCode::internal, "the worker knows no role \"", role, '"');
  });
}
