#include "sources/office/namespaces.h"

#include <span>
#include <string>
#include <string_view>

namespace hushpage::office {
namespace {

// clang-format off
constexpr Namespace kNamespaces[] = {
  {"", "http://schemas.openxmlformats.org/spreadsheetml/2006/main", "spreadsheetml/main"},
  {"", kRelationsUri},
  {"", kContentTypesUri},
  {"xml", "http://www.w3.org/XML/1998/namespace"},
  {"mc", "http://schemas.openxmlformats.org/markup-compatibility/2006"},
  {"r", "http://schemas.openxmlformats.org/officeDocument/2006/relationships", "officeDocument/relationships"},
  {"m", "http://schemas.openxmlformats.org/officeDocument/2006/math", "officeDocument/math"},
  {"w", "http://schemas.openxmlformats.org/wordprocessingml/2006/main", "wordprocessingml/main"},
  {"p", "http://schemas.openxmlformats.org/presentationml/2006/main", "presentationml/main"},
  {"a", "http://schemas.openxmlformats.org/drawingml/2006/main", "drawingml/main"},
  {"c", "http://schemas.openxmlformats.org/drawingml/2006/chart", "drawingml/chart"},
  {"cdr", "http://schemas.openxmlformats.org/drawingml/2006/chartDrawing", "drawingml/chartDrawing"},
  {"dgm", "http://schemas.openxmlformats.org/drawingml/2006/diagram", "drawingml/diagram"},
  {"lc", "http://schemas.openxmlformats.org/drawingml/2006/lockedCanvas", "drawingml/lockedCanvas"},
  {"pic", "http://schemas.openxmlformats.org/drawingml/2006/picture", "drawingml/picture"},
  {"wp", "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing", "drawingml/wordprocessingDrawing"},
  {"xdr", "http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing", "drawingml/spreadsheetDrawing"},
  {"v", "urn:schemas-microsoft-com:vml"},
  {"o", "urn:schemas-microsoft-com:office:office"},
  {"x", "urn:schemas-microsoft-com:office:excel"},
  {"w10", "urn:schemas-microsoft-com:office:word"},
  {"wps", "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"},
  {"wpg", "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"},
  {"wpc", "http://schemas.microsoft.com/office/word/2010/wordprocessingCanvas"},
  {"dsp", "http://schemas.microsoft.com/office/drawing/2008/diagram"},
  {"a14", "http://schemas.microsoft.com/office/drawing/2010/main"},
  {"p14", "http://schemas.microsoft.com/office/powerpoint/2010/main"},
  {"x14", "http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"},
  {"xm", "http://schemas.microsoft.com/office/excel/2006/main"},
  {"w14", "http://schemas.microsoft.com/office/word/2010/wordml", "", true},
  {"wp14", "http://schemas.microsoft.com/office/word/2010/wordprocessingDrawing", "", true},
};
// clang-format on

}  // namespace

std::string Namespace::uri(bool is_strict) const {
  return is_strict && !strict_end.empty() ? "http://purl.oclc.org/ooxml/" + std::string(strict_end)
                                          : std::string(usual_uri);
}

std::span<const Namespace> namespaces() { return kNamespaces; }

const Namespace* namespace_of(std::string_view uri) {
  if (uri.empty()) return &kNoNamespace;
  for (const Namespace& space : kNamespaces) {
    if (space.usual_uri == uri || space.uri(true) == uri) return &space;
  }
  return nullptr;
}

}  // namespace hushpage::office
