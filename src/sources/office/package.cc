#include "sources/office/package.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/compound/format.h"
#include "sources/decoders/escapes.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

namespace fs = std::filesystem;

std::string normal_name(std::string_view name) {
  sources::MappedText storage;
  const fs::path path =
      replace_all(unescape({name}, sources::kPercentEscapes, storage).text, "\\", "/");
  return lower_case(path.lexically_normal().relative_path().string());
}

}  // namespace

std::string target_of(const Relations& relations, std::string_view type) {
  for (const auto& [id, relation] : relations) {
    if (relation.type == type && !relation.is_external) return relation.target;
  }
  return "";
}

std::string relations_part_of(const std::string& part) {
  const fs::path path = part;
  return path.parent_path() / "_rels" / (path.filename().string() + ".rels");
}

Package::Package(const sources::Input& input) : archive_(input.whole()) {
  for (std::size_t index = 0; index < archive_.entries().size(); ++index) {
    const std::string& name = archive_.entries()[index].name;
    if (!name.ends_with('/') && !indices_.emplace(normal_name(name), index).second) ++duplicates_;
  }
  if (!has("[content_types].xml")) return;
  main_part_ = target_of(relations_of(""), "officeDocument");
  is_strict_ = !main_part_.empty() &&
               read("_rels/.rels").find("ooxml/officeDocument/relationships/officeDocument") !=
                   std::string::npos;
}

std::size_t Package::index_of(const std::string& part) const {
  if (!has(part)) fail(ErrorCode::input, "its part \"", part, "\" is missing");
  return indices_.at(part);
}

Element Package::xml(const std::string& part, const Streamed& streamed) const {
  const std::size_t index = index_of(part);
  if (!streamed.take && archive_.entries()[index].size > limits::kMarkupBytes)
    fail_past_limit("a part is larger than the limit of ", limits::kMarkupBytes >> 20U, " MiB");
  try {
    return parse_xml([&](const auto& use) { archive_.for_each_chunk(index, use); }, streamed);
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    fail(ErrorCode::input, "the part \"", part, "\" cannot be read: ", error.what());
  }
}

Relations Package::relations_of(const std::string& part) const {
  Relations relations;
  for (const Element& one : optional_xml(relations_part_of(part)).children) {
    const bool is_external = one["TargetMode"] == "External" || one["Target"].starts_with('#');
    relations[one["Id"]] = {
        one["Type"].substr(one["Type"].rfind('/') + 1),
        is_external ? one["Target"]
                    : normal_name((fs::path("/" + part).parent_path() / one["Target"]).string()),
        is_external};
  }
  return relations;
}

std::size_t Package::count_strays() const {
  std::set<std::string> reached = {"", "[content_types].xml"};
  for (std::vector<std::string> left = {""}; !left.empty();) {
    const std::string part = std::move(left.back());
    left.pop_back();
    reached.insert(relations_part_of(part));
    sources::fault_in([&] {
      for (const auto& [id, relation] : relations_of(part)) {
        if (!relation.is_external && reached.insert(relation.target).second)
          left.push_back(relation.target);
      }
    });
  }
  return duplicates_ + std::ranges::count_if(indices_, [&](const auto& entry) {
           return !reached.contains(entry.first);
         });
}

}  // namespace hushpage::office
