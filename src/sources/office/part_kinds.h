#pragma once

// The allow-list of an Office file's parts, by the type of the relation that leads to them.

#include <string>
#include <string_view>

#include "sources/compound/format.h"
#include "sources/office/package.h"

namespace hushpage::office {

struct PartKind {
  /// When it is kept.
  enum class Need {
    referred,  ///< An element that stays refers to it.
    always,    ///< Its owner has it.
    comments,  ///< Its owner has it, and comments are kept.
  };

  std::string type_uri(bool is_strict) const;
  std::string content_type(std::string_view application) const;

  std::string_view type;
  /// Below the application's folder, without the extension. "#" stands for a number.
  std::string_view name;
  /// The end of its content type. One that starts with a dot is the application's own.
  std::string_view content;
  Need need = Need::referred;
};

/// Null if it is not allowed. `application` is a folder: "word", "xl" or "ppt".
const PartKind* part_kind_of(std::string_view type, std::string_view application);

/// Counts or names a part that a result lacks.
void note_dropped(const Relation& relation, sources::Omissions& omissions);

}  // namespace hushpage::office
