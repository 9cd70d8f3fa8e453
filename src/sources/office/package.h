#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "codecs/zip.h"
#include "sources/input.h"
#include "sources/office/xml.h"

namespace hushpage::office {

/// What one part refers to.
struct Relation {
  std::string type;    ///< The last word of its URI, such as "image".
  std::string target;  ///< A part's name, or an address outside the file.
  bool is_external = false;
};

/// By their ids.
using Relations = std::map<std::string, Relation, std::less<>>;

/// The target of the first of a type that lies within the file, or "".
std::string target_of(const Relations& relations, std::string_view type);

/// An Office file's parts. Names are in lower case. Failures give the cause alone.
class Package {
 public:
  explicit Package(const sources::Input& input);

  /// Empty if it is no Office file.
  const std::string& main_part() const { return main_part_; }
  bool is_strict() const { return is_strict_; }
  const codecs::ZipReader& archive() const { return archive_; }

  bool has(const std::string& part) const { return indices_.contains(part); }
  std::string read(const std::string& part) const { return archive_.read(index_of(part)); }
  Element xml(const std::string& part, const Streamed& streamed = {}) const;
  /// One without a name if the file has no such part.
  Element optional_xml(const std::string& part) const { return has(part) ? xml(part) : Element(); }
  /// Of "", the package's own.
  Relations relations_of(const std::string& part) const;

  /// How many entries nothing refers to, or have the name of an earlier one.
  std::size_t count_strays() const;

 private:
  std::size_t index_of(const std::string& part) const;

  codecs::ZipReader archive_;
  std::map<std::string, std::size_t> indices_;
  std::size_t duplicates_ = 0;
  std::string main_part_;
  bool is_strict_ = false;
};

/// Where the relations of a part stand.
std::string relations_part_of(const std::string& part);

}  // namespace hushpage::office
