#include "pdf/rebuild/probe.h"

#include <iomanip>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "pdf/qpdf.h"

namespace hushpage::pdf {
namespace {

using Object = QPDFObjectHandle;

// Notes the names and the possible codes in a content stream, without following its fonts: a code
// is any byte or any two.
class UsedParts final : public Object::TokenFilter {
 public:
  explicit UsedParts(std::set<unsigned>& codes) : codes_(codes) {}

  void handleToken(const QPDFTokenizer::Token& token) override {
    if (token.getType() == QPDFTokenizer::tt_name) names.insert(token.getValue());
    if (token.getType() == QPDFTokenizer::tt_string) {
      unsigned pair = 0;
      for (const unsigned char byte : token.getValue()) {
        codes_.insert(byte);
        codes_.insert(pair = (pair & 0xFFU) << 8U | byte);
      }
    }
    // PDFium would put it in place of the glyphs.
    content += token.getValue() == "/ActualText" ? "/Unused" : token.getRawValue();
  }

  std::set<std::string> names;
  std::string content;

 private:
  std::set<unsigned>& codes_;
};

std::string probe_map(const std::set<unsigned>& codes) {
  constexpr std::size_t kMostCodes = 0xD7A3 - kFirstProbeCharacter;
  constexpr std::size_t kMostInSection = 100;
  if (codes.size() > kMostCodes) fail(ErrorCode::input, "it has too many different glyphs");
  std::ostringstream map;
  map << std::setfill('0');
  std::size_t index = 0;
  for (const unsigned code : codes) {
    if (index % kMostInSection == 0)
      map << std::dec << std::min(codes.size() - index, kMostInSection) << " beginbfchar\n";
    map << std::hex << '<' << std::setw(4) << code << "> <" << kFirstProbeCharacter + index
        << ">\n";
    ++index;
    if (index % kMostInSection == 0 || index == codes.size()) map << "endbfchar\n";
  }
  return map.str();
}

class Probe {
 public:
  Probe() {
    pdf_.setSuppressWarnings(true);
    pdf_.emptyPDF();
    map_ = Object::newStream(&pdf_);
  }

  std::string of(QPDFPageObjectHelper source) {
    Object page = Object::parse("<< /Type /Page /MediaBox [0 0 100 100] >>");
    page_resources_ = source.getAttribute("/Resources", false);
    Object content = Object::newStream(&pdf_);
    page.replaceKey("/Contents", content);
    page.replaceKey("/Resources", copy_content(source, page_resources_, content, 0));
    pdf_.addPage(pdf_.makeIndirectObject(page), false);
    map_.replaceStreamData(probe_map(codes_), Object::newNull(), Object::newNull());
    return saved_copy(pdf_);
  }

 private:
  // Gives the resources that it needs. Images are left out, since they are large.
  Object copy_content(QPDFPageObjectHelper source, const Object& resources, Object copy,
                      std::size_t depth) {
    UsedParts used(codes_);
    source.filterContents(&used);
    copy.replaceStreamData(used.content, Object::newNull(), Object::newNull());
    Object result = Object::parse("<< /Font << >> /XObject << >> >>");
    for (const std::string& name : used.names) {
      if (Object font = resource(resources, "/Font", name); font.isDictionary())
        result.getKey("/Font").replaceKey(name, copy_font(font));
      if (Object form = resource(resources, "/XObject", name); form.isFormXObject())
        result.getKey("/XObject").replaceKey(name, copy_form(form, resources, depth));
    }
    return result;
  }

  Object resource(Object resources, const char* kind, const std::string& name) {
    Object all = resources.getKey(kind);
    return (all.isDictionary() ? all : page_resources_.getKey(kind)).getKey(name);
  }

  Object copy_form(Object form, const Object& outer_resources, std::size_t depth) {
    if (depth > limits::kNesting) fail(ErrorCode::input, "its drawings are nested too deeply");
    Object& copy = copies_[form.getObjGen()];
    if (copy.isInitialized()) return copy;
    copy = Object::newStream(&pdf_);
    Object entries = form.getDict();
    for (const char* key : {"/Subtype", "/BBox", "/Matrix"})
      copy.getDict().replaceKey(key, copy_of(entries.getKey(key)));
    Object resources = entries.getKey("/Resources");
    copy.getDict().replaceKey(
        "/Resources", copy_content(form, resources.isDictionary() ? resources : outer_resources,
                                   copy, depth + 1));
    return copy;
  }

  Object copy_font(Object font) {
    Object copy = Object::newDictionary();
    for (const auto& [key, value] : font.getDictAsMap()) {
      if (key != "/Resources" && key != "/ToUnicode") copy.replaceKey(key, copy_of(value));
    }
    copy.replaceKey("/ToUnicode", map_);
    return pdf_.makeIndirectObject(copy);
  }

  Object copy_of(Object object) {
    if (object.isScalar()) return Object::parse(object.unparseResolved());
    if (object.isIndirect()) return pdf_.copyForeignObject(object);
    Object copy = object.isArray() ? Object::newArray() : Object::newDictionary();
    if (object.isArray()) {
      for (const Object& item : object.getArrayAsVector()) copy.appendItem(copy_of(item));
    } else {
      for (const auto& [key, value] : object.getDictAsMap()) copy.replaceKey(key, copy_of(value));
    }
    return copy;
  }

  QPDF pdf_;
  Object map_, page_resources_;
  std::set<unsigned> codes_;
  std::map<QPDFObjGen, Object> copies_;
};

}  // namespace

std::string probe_of(QPDF& file, int page) { return Probe().of(file.getAllPages().at(page)); }

}  // namespace hushpage::pdf
