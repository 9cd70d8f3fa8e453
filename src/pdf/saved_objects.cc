#include "pdf/saved_objects.h"

#include <set>

#include "pdf/qpdf.h"

namespace hushpage::pdf {
namespace {

using Take = std::function<void(std::string_view)>;

void for_each_text(QPDFObjectHandle object, const Take& take) {
  std::vector<QPDFObjectHandle> parts;
  if (object.isString()) take(object.getUTF8Value());
  if (object.isName()) take(object.getName());
  if (object.isArray()) parts = object.getArrayAsVector();
  if (object.isDictionary()) {
    for (const auto& [key, value] : object.getDictAsMap()) {
      take(key);
      parts.push_back(value);
    }
  }
  for (QPDFObjectHandle& part : parts) {
    if (!part.isIndirect()) for_each_text(part, take);
  }
}

// A drawing's many coordinates could spell a telephone number by chance.
class TextsOfContent final : public QPDFObjectHandle::TokenFilter {
 public:
  explicit TextsOfContent(const Take& take) : take_(take) {}
  void handleToken(const QPDFTokenizer::Token& token) override {
    if (token.getType() != QPDFTokenizer::tt_integer && token.getType() != QPDFTokenizer::tt_real)
      take_(token.getValue());
  }

 private:
  const Take& take_;
};

}  // namespace

void for_each_object(std::string_view file, const Take& take) {
  QPDF pdf;
  pdf.setAttemptRecovery(false);
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
  pdf.processMemoryFile("output", file.data(), file.size());
  for_each_text(pdf.getTrailer(), take);
  std::set<QPDFObjGen> contents;
  for (QPDFObjectHandle page : pdf.getAllPages())
    contents.insert(page.getKey("/Contents").getObjGen());
  for (QPDFObjectHandle& object : pdf.getAllObjects()) {
    for_each_text(object.isStream() ? object.getDict() : object, take);
    if (!object.isStream() || object.isImage() || object.isStreamOfType("/ObjStm")) continue;
    if (contents.count(object.getObjGen()) > 0) {
      TextsOfContent filter(take);
      object.filterAsContents(&filter);
    } else {
      const std::shared_ptr<Buffer> bytes = object.getStreamData();
      take({reinterpret_cast<const char*>(bytes->getBuffer()), bytes->getSize()});
    }
  }
}

std::string texts_of_saved(std::string_view file, const Take& take_stream) {
  std::string texts;
  const Take add_text = [&](std::string_view text) { texts.append(text).append("\n"); };
  try {
    QPDF pdf;
    pdf.setAttemptRecovery(false);
    pdf.setSuppressWarnings(true);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
    pdf.processMemoryFile("output", file.data(), file.size());
    for (QPDFObjectHandle& object : pdf.getAllObjects()) {
      if (object.isStreamOfType("/ObjStm") || object.isStreamOfType("/XRef")) continue;
      for_each_text(object.isStream() ? object.getDict() : object,
                    object.isImage() ? take_stream : add_text);
      if (!object.isStream()) continue;
      const std::shared_ptr<Buffer> bytes = object.getRawStreamData();
      (object.isStreamOfType("/Metadata") ? add_text : take_stream)(
          {reinterpret_cast<const char*>(bytes->getBuffer()), bytes->getSize()});
    }
  } catch (const std::runtime_error&) {
    take_stream(file);
  }
  return texts;
}

}  // namespace hushpage::pdf
