#include "pdf/writer.h"

#define POINTERHOLDER_TRANSITION 4  // qpdf 11: std::shared_ptr only.
#include <qpdf/Pipeline.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFWriter.hh>

#include <exception>

namespace hushpage::pdf {
namespace {

using Object = QPDFObjectHandle;

// qpdf writes from its destructors too, so a failure is held until it has returned.
class Output final : public Pipeline {
 public:
  explicit Output(const std::function<void(std::string_view)>& append)
      : Pipeline("output", nullptr), append_(append) {}

  void write(const unsigned char* bytes, std::size_t count) override {
    constexpr std::size_t kBufferBytes = std::size_t{1} << 16;
    buffer_.append(reinterpret_cast<const char*>(bytes), count);
    if (buffer_.size() >= kBufferBytes) flush();
  }
  void finish() override {}
  void close() {
    flush();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void flush() {
    try {
      if (!failure_) append_(buffer_);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    buffer_.clear();
  }

  const std::function<void(std::string_view)>& append_;
  std::string buffer_;
  std::exception_ptr failure_;
};

Object stream_of(QPDF& pdf, const StoredStream& stored) {
  Object stream = Object::newStream(&pdf);
  Object dictionary = Object::parse(stored.dictionary);
  stream.replaceDict(dictionary);
  stream.replaceStreamData(
      [fetch = stored.fetch](Pipeline* to) {
        to->writeString(fetch());
        to->finish();
      },
      dictionary.getKey("/Filter"), Object::newNull());
  stream.setFilterOnWrite(false);
  return stream;
}

void for_each_text(Object object, const std::function<void(std::string_view)>& take) {
  std::vector<Object> parts;
  if (object.isString()) take(object.getStringValue());
  if (object.isName()) take(object.getName());
  if (object.isArray()) parts = object.getArrayAsVector();
  if (object.isDictionary()) {
    for (const auto& [key, value] : object.getDictAsMap()) {
      take(key);
      parts.push_back(value);
    }
  }
  for (Object& part : parts) {
    if (!part.isIndirect()) for_each_text(part, take);
  }
}

}  // namespace

struct Writer::State {
  QPDF pdf;
  Object fonts;
  bool has_user_unit = false;
};

Writer::Writer() : state_(std::make_shared<State>()) {
  state_->pdf.emptyPDF();
  state_->fonts = state_->pdf.makeIndirectObject(Object::newDictionary());
}

void Writer::add_page(double width, double height, double unit, const StoredStream& image,
                      const StoredStream& content) {
  constexpr int kDecimals = 6;
  QPDF& pdf = state_->pdf;
  Object page = Object::parse("<< /Type /Page /MediaBox [0 0] /Resources << /XObject << >> >> >>");
  page.getKey("/MediaBox").appendItem(Object::newReal(width, kDecimals));
  page.getKey("/MediaBox").appendItem(Object::newReal(height, kDecimals));
  if (unit != 1) page.replaceKey("/UserUnit", Object::newReal(unit, kDecimals));
  state_->has_user_unit = state_->has_user_unit || unit != 1;
  page.getKey("/Resources").getKey("/XObject").replaceKey("/Im", stream_of(pdf, image));
  page.getKey("/Resources").replaceKey("/Font", state_->fonts);
  page.replaceKey("/Contents", stream_of(pdf, content));
  pdf.addPage(pdf.makeIndirectObject(page), false);
}

void Writer::add_blank_font(std::size_t codes, const std::string& to_unicode) {
  QPDF& pdf = state_->pdf;
  Object font = Object::parse(
      "<< /Type /Font /Subtype /Type3 /FontBBox [0 -200 500 800] /FontMatrix [.001 0 0 .001 0 0] "
      "/Widths [] /CharProcs << >> /Encoding << /Differences [] >> >>");
  const Object first = Object::newInteger(kFirstCode);
  font.replaceKey("/FirstChar", first);
  font.getKey("/Encoding").getKey("/Differences").appendItem(first);
  font.replaceKey("/LastChar", Object::newInteger(static_cast<long long>(kFirstCode + codes - 1)));
  const Object glyph = Object::newStream(&pdf, "500 0 0 -200 500 800 d1\n");
  font.getKey("/CharProcs").replaceKey("/blank", glyph);
  for (std::size_t code = 1; code <= codes; ++code) {
    font.getKey("/Widths").appendItem(Object::newInteger(500));
    font.getKey("/Encoding").getKey("/Differences").appendItem(Object::newName("/blank"));
  }
  font.replaceKey("/ToUnicode", Object::newStream(&pdf, to_unicode));
  state_->fonts.replaceKey("/F" + std::to_string(state_->fonts.getKeys().size()),
                           pdf.makeIndirectObject(font));
}

void Writer::write(const std::function<void(std::string_view)>& append) {
  Output output(append);
  QPDFWriter writer(state_->pdf);
  writer.setOutputPipeline(&output);
  writer.setDeterministicID(true);
  writer.setMinimumPDFVersion(state_->has_user_unit ? "1.6" : "1.4");
  writer.write();
  output.close();
}

void for_each_object(std::string_view file, const std::function<void(std::string_view)>& take) {
  QPDF pdf;
  pdf.setAttemptRecovery(false);
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
  pdf.processMemoryFile("output", file.data(), file.size());
  for_each_text(pdf.getTrailer(), take);
  for (Object& object : pdf.getAllObjects()) {
    for_each_text(object.isStream() ? object.getDict() : object, take);
    if (!object.isStream() || object.isImage()) continue;
    const std::shared_ptr<Buffer> bytes = object.getStreamData();
    take({reinterpret_cast<const char*>(bytes->getBuffer()), bytes->getSize()});
  }
}

}  // namespace hushpage::pdf
