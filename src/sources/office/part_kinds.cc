#include "sources/office/part_kinds.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "sources/office/namespaces.h"

namespace hushpage::office {
namespace {

using enum PartKind::Need;

constexpr PartKind kShared[] = {
    {"theme", "theme/theme#", "theme", always},
    {"themeOverride", "theme/themeOverride#", "themeOverride", always},
    {"image", "media/image#", ""},
    {"chart", "charts/chart#", "drawingml.chart"},
    {"chartUserShapes", "drawings/shapes#", "drawingml.chartshapes"},
    {"diagramData", "diagrams/data#", "drawingml.diagramData"},
    {"diagramLayout", "diagrams/layout#", "drawingml.diagramLayout"},
    {"diagramQuickStyle", "diagrams/quickStyle#", "drawingml.diagramStyle"},
    {"diagramColors", "diagrams/colors#", "drawingml.diagramColors"},
    {"diagramDrawing", "diagrams/drawing#", "drawingml.diagramDrawing"},
};
constexpr PartKind kOfWord[] = {
    {"officeDocument", "document", ".document.main", always},
    {"styles", "styles", ".styles", always},
    {"numbering", "numbering", ".numbering", always},
    {"settings", "settings", ".settings", always},
    {"fontTable", "fontTable", ".fontTable", always},
    {"footnotes", "footnotes", ".footnotes", always},
    {"endnotes", "endnotes", ".endnotes", always},
    {"header", "header#", ".header"},
    {"footer", "footer#", ".footer"},
    {"comments", "comments", ".comments", comments},
};
constexpr PartKind kOfExcel[] = {
    {"officeDocument", "workbook", ".sheet.main", always},
    {"styles", "styles", ".styles", always},
    {"worksheet", "worksheets/sheet#", ".worksheet"},
    {"chartsheet", "chartsheets/sheet#", ".chartsheet"},
    {"drawing", "drawings/drawing#", "drawing"},
    {"vmlDrawing", "drawings/vmlDrawing#", "vmlDrawing"},
    {"table", "tables/table#", ".table"},
    {"comments", "comments#", ".comments", comments},
};
constexpr PartKind kOfPowerPoint[] = {
    {"officeDocument", "presentation", ".presentation.main", always},
    {"presProps", "presProps", ".presProps", always},
    {"tableStyles", "tableStyles", ".tableStyles", always},
    {"slide", "slides/slide#", ".slide"},
    {"slideLayout", "slideLayouts/slideLayout#", ".slideLayout", always},
    {"slideMaster", "slideMasters/slideMaster#", ".slideMaster", always},
    {"notesSlide", "notesSlides/notesSlide#", ".notesSlide", always},
    {"notesMaster", "notesMasters/notesMaster#", ".notesMaster", always},
    {"handoutMaster", "handoutMasters/handoutMaster#", ".handoutMaster"},
    {"comments", "comments/comment#", ".comments", comments},
    {"commentAuthors", "commentAuthors", ".commentAuthors", comments},
};

struct Dropped {
  std::string_view types;
  Hidden kind;
};
constexpr Dropped kHidden[] = {
    {" core-properties extended-properties extendedProperties custom-properties customProperties"
     " thumbnail customXml customProperty classificationlabels printerSettings font tags people"
     " person authors glossaryDocument attachedTemplate revisionInfo changesInfo usernames"
     " revisionHeaders ",
     Hidden::metadata},
    {" pivotCacheDefinition slicerCache timelineCacheDefinition externalLink connections xmlMaps"
     " powerPivotData package mailMergeSource recipientData ",
     Hidden::stored_data},
    {" vbaProject webextensiontaskpanes webextension extensibility xlMacrosheet xlIntlMacrosheet"
     " dialogsheet keyMapCustomizations ",
     Hidden::macro},
    {" origin ", Hidden::signature},
    {" hyperlink ", Hidden::link},
};

// They hold no content, or what they hold is counted where it is removed.
constexpr std::string_view kUncounted =
    " calcChain sharedStrings webSettings viewProps stylesWithEffects chartStyle chartColorStyle"
    " commentsExtended commentsIds commentsExtensible threadedComment pivotTable queryTable slicer"
    " timeline sheetMetadata ctrlProp hdphoto media intelligence ";

constexpr std::pair<std::string_view, const char*> kUnreadable[] = {
    {" oleObject ", "an embedded object cannot be searched"},
    {" control ", "an ActiveX control cannot be searched"},
    {" audio video ", "sound and video cannot be searched"},
    {" aFChunk subDocument ",
     "an inserted document cannot be searched. Save the file again in Word"},
    {" chartEx ", "this kind of chart cannot be searched"},
    {" rdRichValue ", "a picture or a linked value within a cell cannot be searched"},
};

}  // namespace

std::string PartKind::type_uri(bool is_strict) const {
  if (type == "diagramDrawing")
    return "http://schemas.microsoft.com/office/2007/relationships/diagramDrawing";
  const auto relations = std::ranges::find(namespaces(), "r", &Namespace::prefix);
  return concat(relations->uri(is_strict && type != "vmlDrawing"), '/', type);
}

std::string PartKind::content_type(std::string_view application) const {
  const char* own = application == "word" ? "wordprocessingml"
                    : application == "xl" ? "spreadsheetml"
                                          : "presentationml";
  return concat("application/vnd.",
                type == "diagramDrawing" ? "ms-office." : "openxmlformats-officedocument.",
                content.starts_with('.') ? own : "", content, type == "vmlDrawing" ? "" : "+xml");
}

const PartKind* part_kind_of(std::string_view type, std::string_view application) {
  using Kinds = std::span<const PartKind>;
  const Kinds own = application == "word" ? Kinds(kOfWord)
                    : application == "xl" ? Kinds(kOfExcel)
                                          : Kinds(kOfPowerPoint);
  for (const Kinds kinds : {own, Kinds(kShared)}) {
    if (const auto kind = std::ranges::find(kinds, type, &PartKind::type); kind != kinds.end())
      return &*kind;
  }
  return nullptr;
}

void note_dropped(const Relation& relation, sources::Omissions& omissions) {
  const auto leave_out = [&](const char* cause) {
    omissions.left_out.emplace_back(relation.target, cause);
  };
  if (relation.is_external)
    return omissions.count(relation.type == "image" ? Hidden::remote_picture : Hidden::link);
  if (is_listed(relation.type, kUncounted)) return;
  // Ink and embedded documents have the relations of other things, and are told by their place.
  if (relation.type == "customXml" && relation.target.find("/ink/") != std::string::npos)
    return leave_out("handwriting in ink cannot be searched");
  for (const auto& [types, cause] : kUnreadable) {
    if (is_listed(relation.type, types)) return leave_out(cause);
  }
  const auto hidden = std::ranges::find_if(
      kHidden, [&](const Dropped& dropped) { return is_listed(relation.type, dropped.types); });
  omissions.count(hidden == std::end(kHidden) ? Hidden::other_part : hidden->kind);
}

}  // namespace hushpage::office
