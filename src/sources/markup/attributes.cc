#include "sources/markup/attributes.h"

namespace hushpage::sources {

std::string_view attribute_of(std::string_view text, const Tag& tag, std::string_view name) {
  for (const Tag::Attribute& attribute : tag.attributes) {
    if (is_one_of(local_name(attribute.name.in(text)), name)) return attribute.value.in(text);
  }
  return {};
}

std::string_view name_in_attributes(std::string_view text, const Tag& tag, bool is_data) {
  if (!is_data && is_one_of(attribute_of(text, tag, " type "), " submit button checkbox radio "))
    return {};
  for (const Tag::Attribute& attribute : tag.attributes) {
    const std::string_view key = local_name(attribute.name.in(text));
    const std::string_view value = attribute.value.in(text);
    if (is_name_key(key) && is_known_name(value)) return value;
    const bool may_name = is_one_of(key, " type id ") ||
                          (!is_data && is_one_of(key,
                                                 " class itemprop data-label aria-label"
                                                 " placeholder autocomplete "));
    if (may_name && is_known_name(value) && pii::read_heading(value).reach != pii::Reach::role)
      return value;
  }
  return {};
}

void add_attributes(const MappedView& text, const Tag& tag, bool is_data, const KeyPath& path,
                    PieceBuilder& out) {
  if (tag.attributes.empty()) return;
  const bool is_pair = !attribute_of(text.text, tag, " value content ").empty() ||
                       lists_fields(local_name(tag.inside.in(text.text)));
  for (const Tag::Attribute& attribute : tag.attributes) {
    const std::string_view key = local_name(attribute.name.in(text.text));
    const MappedView value = text.part(attribute.value);
    Passage::Field field;
    if (is_name_key(key) && (is_known_name(value.text) ||
                             ((is_pair || !is_data) && !looks_like_full_name(value.text)))) {
      field.is_label = !value.text.empty() && is_ascii_lower(value.text[0]);
    } else if (is_one_of(key, " value content ")) {
      field.label = path.label_for("value", value.text);
    } else if (!key.empty() && (is_data || key.starts_with("data-"))) {
      field.label = path.label_for(key, value.text);
    }
    const Quoting quoting = attribute.is_quoted ? Quoting::xml_attribute : Quoting::bare_attribute;
    out.postpone(value, key.empty() ? Quoting::xml_attribute : quoting, std::move(field));
  }
}

}  // namespace hushpage::sources
