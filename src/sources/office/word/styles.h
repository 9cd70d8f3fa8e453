#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sources/office/xml.h"

namespace hushpage::office {

/// A Word file's styles, and the properties that follow from them.
class WordStyles {
 public:
  explicit WordStyles(Element part);

  /// A paragraph's property, such as "w:numPr": its own, or its style's.
  const Element& of_paragraph(const Element& paragraph, std::string_view property) const;
  /// A run's property: its own, its style's, its paragraph's style's, or the document's.
  const Element& of_run(const Element& run, const Element& paragraph,
                        std::string_view property) const;

  /// The paragraph's style and those that it is based on, the nearest first.
  std::vector<const Element*> styles_of(const Element& paragraph) const;
  std::vector<const Element*> chain_of(const std::string& id) const;
  const std::map<std::string, const Element*>& by_id() const { return by_id_; }

 private:
  const Element& inherited(const std::string& id, const char* group,
                           std::string_view property) const;
  const std::string& style_id_of(const Element& paragraph) const;

  std::unique_ptr<const Element> part_;
  std::map<std::string, const Element*> by_id_;
  std::string default_id_;
};

/// Whether a property that is on or off, such as "w:b", is there and on.
bool is_on(const Element& property);

}  // namespace hushpage::office
