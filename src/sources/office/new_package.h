#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "sources/compound/picture.h"
#include "sources/office/part_kinds.h"

namespace hushpage::office {

class NewPackage;

/// A part while it is written anew.
struct OpenPart {
  /// Keeps what one of its relations leads to, and gives that relation's new id. Empty if the
  /// target is not allowed, or cannot be read.
  std::string link(const std::string& old_id, const sources::Crop& crop = {});

  NewPackage& package;
  OpenPart* owner;
  std::string_view type;  ///< Of the relation that led to it.
  std::string old_name, name;
  Relations old_relations;
  Element root;
  std::string area;  ///< See Passage::Location. An Application numbers its sheets and slides.
  /// What stands for an element with no content in `root`, if it was too long to hold.
  std::string streamed_name;
  ScratchFile streamed;

  Element relations{"Relationships"};
  std::map<std::string, std::string> ids;  ///< By the new target.
};

/// What Word, Excel and PowerPoint each do to their own parts.
class Application {
 public:
  virtual ~Application() = default;

  /// "word", "xl" or "ppt".
  virtual std::string_view folder() const = 0;
  /// Sets the part's root, without what is hidden.
  virtual void read(OpenPart& part) = 0;
  /// After its texts: edits the names that other places refer to, and the formulas that do so.
  virtual void edit_names(OpenPart& part) = 0;
};

/// Writes an Office file anew. It has only the allowed parts that the main one leads to, under
/// new names, with their texts and pictures edited.
class NewPackage {
 public:
  NewPackage(const Package& old, Application& application, sources::Editor& editor)
      : old_(old), application_(application), editor_(editor) {}

  void write(const sources::Write& write);

 private:
  friend OpenPart;

  /// These give the new name, or "".
  std::string add_part(const PartKind& kind, const std::string& old_name, OpenPart& owner);
  std::string add_picture(const PartKind& kind, const std::string& old_name,
                          const sources::Crop& crop);
  std::string next_name(const PartKind& kind);
  void rewrite(OpenPart& part);
  void link_elements(OpenPart& part);
  void link_rest(OpenPart& part);
  void store(OpenPart& part);

  const Package& old_;
  Application& application_;
  sources::Editor& editor_;
  codecs::ZipWriter archive_;
  Element content_types_{"Types"};
  std::map<std::string_view, int> counts_;
  std::map<std::pair<std::string, sources::Crop>, std::string> new_names_;
  std::set<std::string> dropped_;
};

}  // namespace hushpage::office
