#pragma once

// Only for the files that src/CMakeLists.txt compiles as C++17.

#define POINTERHOLDER_TRANSITION 4  // qpdf 11: std::shared_ptr only.
#include <qpdf/Pl_Discard.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFEmbeddedFileDocumentHelper.hh>
#include <qpdf/QPDFNameTreeObjectHelper.hh>
#include <qpdf/QPDFPageObjectHelper.hh>
#include <qpdf/QPDFWriter.hh>

#include <string>

namespace hushpage::pdf {

inline std::string string_of(const std::shared_ptr<Buffer>& bytes) {
  return {reinterpret_cast<const char*>(bytes->getBuffer()), bytes->getSize()};
}

/// Unencrypted, with its streams as they are.
inline std::string saved_copy(QPDF& pdf) {
  QPDFWriter writer(pdf);
  writer.setOutputMemory();
  writer.setPreserveEncryption(false);
  writer.setStreamDataMode(qpdf_s_preserve);
  writer.write();
  return string_of(writer.getBufferSharedPointer());
}

}  // namespace hushpage::pdf
