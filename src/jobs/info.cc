#include "hushpage/info.h"

#include "base/platform.h"
#include "codecs/decoders.h"
#include "ocr/tesseract.h"
#include "ops/cpu/cpu_ops.h"
#include "ops/device.h"
#include "pdf/pdfium.h"
#include "sandbox/scope.h"

namespace hushpage {
namespace {

LibraryInfo look_for(const char* name, std::string (*load)()) {
  try {
    return {name, true, load()};
  } catch (const Error& error) {
    return {name, false, error.what()};
  }
}

}  // namespace

SystemInfo system_info() {
  const Gpus& gpus = find_gpus();
  SystemInfo info{usable_cpus(),
                  instruction_set(),
                  !gpus.back_ends.empty(),
                  gpus.devices,
                  {look_for("PDFium", [] { return pdf::PdfiumLock()->library.file(); }),
                   look_for("Tesseract", ocr::tesseract_library_file),
                   look_for("libheif", codecs::heif_library_file)}};
  info.libraries.insert(info.libraries.end(), gpus.back_ends.begin(), gpus.back_ends.end());
  try {
    if (!sandbox::is_on()) fail(ErrorCode::usage, "HUSHPAGE_SANDBOX is off");
    info.sandbox = sandbox::Worker({"pages"}).layers();
  } catch (const Error& error) {
    info.sandbox_problem = error.what();
  }
  return info;
}

}  // namespace hushpage
