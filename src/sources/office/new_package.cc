#include "sources/office/new_package.h"

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/compound/format.h"
#include "sources/office/drawings.h"
#include "sources/office/excel/codes.h"
#include "sources/office/namespaces.h"
#include "sources/office/part_texts.h"
#include "sources/tables/key_path.h"

namespace hushpage::office {
namespace {

bool is_reference(const std::string& key) { return key.starts_with("r:") || key == "o:relid"; }

std::size_t depth_of(const OpenPart& part) {
  return part.owner == nullptr ? 0 : depth_of(*part.owner) + 1;
}

std::string area_of(std::string_view type, const OpenPart& owner) {
  if (type.ends_with("Layout") || type.ends_with("Master")) return "template";
  if (type == "notesSlide") return area_within(owner.area, "notes");
  if (type == "diagramData" || type == "diagramDrawing") return area_within(owner.area, "diagram");
  return sources::is_one_of(type, " header footer footnotes endnotes comments chart ")
             ? area_within(owner.area, type)
             : owner.area;
}

}  // namespace

std::string OpenPart::link(const std::string& old_id, const sources::Crop& crop) {
  const auto old = old_relations.find(old_id);
  if (old == old_relations.end() || old->second.is_external) return "";
  const Relation& relation = old->second;
  const PartKind* kind = part_kind_of(relation.type, package.application_.folder());
  if (kind == nullptr || (relation.type == "officeDocument") != (owner == nullptr)) return "";
  const std::string target = relation.type == "image"
                                 ? package.add_picture(*kind, relation.target, crop)
                                 : package.add_part(*kind, relation.target, *this);
  if (target.empty()) return "";
  const auto [id, is_new] = ids.try_emplace(target, concat("rId", ids.size() + 1));
  if (is_new) {
    const std::filesystem::path folder = std::filesystem::path("/" + name).parent_path();
    relations.children.push_back(
        {"Relationship",
         {{"Id", id->second},
          {"Type", kind->type_uri(package.old_.is_strict())},
          {"Target", std::filesystem::path("/" + target).lexically_relative(folder)}}});
  }
  return id->second;
}

std::string NewPackage::next_name(const PartKind& kind) {
  std::string name = concat(application_.folder(), '/', kind.name);
  const int number = ++counts_[kind.name];
  if (name.ends_with('#')) return name.replace(name.size() - 1, 1, std::to_string(number));
  return number == 1 ? name : concat(name, number);
}

std::string NewPackage::add_picture(const PartKind& kind, const std::string& old_name,
                                    const sources::Crop& crop) {
  const auto [known, is_new] = new_names_.try_emplace({old_name, crop});
  if (!is_new) return known->second;
  const sources::NewFile picture = rewrite_picture(
      old_name, [&] { return old_.read(old_name); }, crop, editor_);
  known->second = next_name(kind) + picture.extension;
  archive_.add(known->second, picture.content);
  content_types_.children.push_back(
      {"Override",
       {{"PartName", "/" + known->second},
        {"ContentType", sources::picture_type_of(picture.extension)}}});
  return known->second;
}

std::string NewPackage::add_part(const PartKind& kind, const std::string& old_name,
                                 OpenPart& owner) {
  const auto [known, is_new] = new_names_.try_emplace({old_name, {}});
  if (!is_new) return known->second;
  if (depth_of(owner) > limits::kNesting)
    fail_past_limit("its parts are nested deeper than the limit of ", limits::kNesting);
  known->second = next_name(kind) + (kind.type == "vmlDrawing" ? ".vml" : ".xml");
  OpenPart part{*this, &owner, kind.type, old_name, known->second};
  part.area = area_of(kind.type, owner);
  const auto fault = sources::fault_in([&] {
    part.old_relations = old_.relations_of(old_name);
    application_.read(part);
  });
  if (fault && owner.owner == nullptr) fail(ErrorCode::input, *fault);
  if (fault) editor_.omissions.left_out.emplace_back(old_name, *fault);
  if (fault || !part.root) return known->second = "";
  rewrite(part);
  content_types_.children.push_back(
      {"Override",
       {{"PartName", "/" + part.name}, {"ContentType", kind.content_type(application_.folder())}}});
  return part.name;
}

void NewPackage::rewrite(OpenPart& part) {
  clean_drawings(part, editor_.omissions);
  edit_texts(part.root, part.area, editor_);
  edit_codes(part.root, editor_);
  application_.edit_names(part);
  link_elements(part);
  link_rest(part);
  store(part);
}

void NewPackage::link_elements(OpenPart& part) {
  const auto link = [&](Element& element, const sources::Crop& crop) {
    // SmartArt's data names its drawing by a relation of the part that shows it.
    if (element.name == "dsp:dataModelExt")
      element.set("relId", part.owner->link(element["relId"]));
    bool has_lost_one = false;
    for (auto& [key, id] : element.attributes) {
      if (is_reference(key)) id = part.link(id, crop);
      has_lost_one = has_lost_one || (is_reference(key) && id.empty());
    }
    std::erase_if(element.attributes,
                  [](const auto& one) { return is_reference(one.first) && one.second.empty(); });
    if (has_lost_one && !element.is(" a:blip v:imagedata v:fill v:stroke pageSetup p:sldLayout "))
      element.remove();
  };
  // A picture's crop is stated beside its reference, or in VML with it.
  std::map<const Element*, sources::Crop> crops;
  for_each_element(part.root, [&](Element& element) {
    if (Element* picture = element.name == "v:imagedata" ? &element : element.find("a:blip")) {
      crops[picture] = take_crop(element);
      editor_.omissions.count(Hidden::cropped_edge, crops[picture] == sources::Crop() ? 0 : 1);
    }
    const auto crop = crops.extract(&element);
    if (&element != &part.root) link(element, crop.empty() ? sources::Crop() : crop.mapped());
  });
  part.root.sweep();
  drop_empty_wrappers(part.root);
}

void NewPackage::link_rest(OpenPart& part) {
  using enum PartKind::Need;
  for (const auto& [id, relation] : part.old_relations) {
    const PartKind* kind = part_kind_of(relation.type, application_.folder());
    // Notes lead back to their slide.
    const bool is_needed =
        kind != nullptr &&
        (kind->need == always || (kind->need == comments && editor_.keeps_comments) ||
         (part.type == "notesSlide" && relation.target == part.owner->old_name));
    if (is_needed) part.link(id);
    const bool is_noted = kind == nullptr || relation.is_external;
    if (is_noted && (relation.is_external || dropped_.insert(relation.target).second))
      note_dropped(relation, editor_.omissions);
  }
}

void NewPackage::store(OpenPart& part) {
  if (!editor_.writes()) return;
  if (!part.relations.children.empty()) {
    part.relations.set("xmlns", std::string(kRelationsUri));
    archive_.add(relations_part_of(part.name), write_xml(std::move(part.relations), false));
  }
  if (!part.root) return;
  const std::string xml = write_xml(std::move(part.root), old_.is_strict());
  const std::string empty = "<" + part.streamed_name + "/>";
  const std::size_t at = part.streamed_name.empty() ? std::string::npos : xml.find(empty);
  archive_.add(part.name, std::string_view(xml).substr(0, at));
  if (at == std::string::npos) return;
  archive_.append("<" + part.streamed_name + ">");
  constexpr std::size_t kChunk = std::size_t{1} << 20;
  for (std::size_t done = 0; done < part.streamed.size(); done += kChunk)
    archive_.append(part.streamed.read(done, kChunk));
  archive_.append("</" + part.streamed_name + ">" + xml.substr(at + empty.size()));
}

void NewPackage::write(const sources::Write& write) {
  editor_.omissions.count(Hidden::other_part, old_.count_strays());
  content_types_.set("xmlns", std::string(kContentTypesUri));
  for (const auto& [extension, type] :
       {std::pair("rels", "application/vnd.openxmlformats-package.relationships+xml"),
        std::pair("xml", "application/xml")})
    content_types_.children.push_back(
        {"Default", {{"Extension", extension}, {"ContentType", type}}});

  OpenPart top{*this, nullptr, "", "", "", old_.relations_of("")};
  link_rest(top);
  store(top);
  if (!editor_.writes()) return;
  archive_.add("[Content_Types].xml", write_xml(std::move(content_types_), false));
  // Programs that tell a file's kind by its first entries expect these there.
  archive_.move_to_front({"[Content_Types].xml", "_rels/.rels", top.ids.begin()->first});
  write(archive_.finish());
}

}  // namespace hushpage::office
