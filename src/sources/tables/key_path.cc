#include "sources/tables/key_path.h"

#include <algorithm>

#include "pii/rules.h"

namespace hushpage::sources {
namespace {

// "Date" and "Locker no." say less than any other label.
bool is_telling(pii::Heading heading) {
  return heading && heading.type != pii::TypeId::date && heading.reach <= pii::Reach::role;
}

// It says how a value is stored, not what it is.
bool is_wrapper(std::string_view key) {
  if (std::ranges::all_of(key, is_ascii_digit)) return true;
  if (key.front() == '$' || key.front() == '#') return !is_telling(pii::read_heading(key));
  return is_value_key(key) ||
         is_one_of(key, " s n b ss ns m l _ text __text raw string int long item ") ||
         (key.ends_with("Value") && !is_telling(pii::read_heading(key)));
}

// A heading has few words before its label, so a long outer key would hide that.
std::string joined(std::string_view outer, std::string_view key) {
  constexpr std::size_t kLongestOuter = 20;
  key = key.substr(0, kLongestLabel + 1);
  if (outer.empty()) return std::string(key);
  std::string both = std::string(outer).append(" ").append(key);
  const bool may_hide = outer.size() > kLongestOuter || key.size() > kLongestOuter ||
                        outer.find_first_of("([ _") != std::string_view::npos;
  return may_hide && !pii::read_heading(both) ? std::string(key) : both;
}

// {"passport": {"current": "K4471920", "issued": "2020-05-01", "pages": 32}} has one number.
bool takes_outer_label(pii::Heading heading, std::string_view key, std::string_view value) {
  if (is_one_of(key, " type kind use country id status ") || value.size() > kLongestLabel)
    return false;
  const Cell cell(value, {0, value.size()});
  switch (pii::Rules::built_in().shape_of(heading.type)) {
    case pii::Shape::name: return looks_like_full_name(value) && cell.fit(heading) > 0;
    case pii::Shape::address: return !cell.is_blank();
    case pii::Shape::date: return cell.has_digit();
    case pii::Shape::code:
    case pii::Shape::phone: return heading.type != pii::TypeId::reference && cell.is_long_code();
    default: return false;
  }
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  const auto lower = [](char byte) {
    return is_ascii_upper(byte) ? static_cast<char>(byte | 0x20) : byte;
  };
  for (std::size_t at = words.find(lower(word[0]), 1);
       at < words.size() - std::min(words.size(), word.size());
       at = words.find(lower(word[0]), at + 1)) {
    if (words[at - 1] == ' ' && words[at + word.size()] == ' ' &&
        std::ranges::equal(word, words.substr(at, word.size()), {}, lower))
      return word.find(' ') == std::string_view::npos;
  }
  return false;
}

bool is_name_key(std::string_view key) {
  return is_one_of(key, " name key label field fieldname field_name @name @key ");
}

bool is_value_key(std::string_view key) {
  constexpr std::size_t kPrefix = 5;  // Of "valueDate".
  return is_one_of(key, " value values val v answer fieldvalue field_value @value ") ||
         (key.starts_with("value") && key.size() > kPrefix && is_ascii_upper(key[kPrefix]));
}

bool lists_fields(std::string_view key) {
  return is_one_of(key,
                   " columns column cols col column_names columnnames header headers headings"
                   " fields field fieldnames field_names keys schema meta property properties"
                   " param parameter parameters attribute element ");
}

bool is_known_name(std::string_view name) {
  const Cell cell(name, {0, name.size()});
  return is_telling(cell.heading()) && !cell.may_be_name();
}

void KeyPath::enter(std::string_view key) {
  constexpr int kFurthest = 1;
  Level level = levels_.empty() ? Level() : levels_.back();
  if (!is_wrapper(key)) {
    level.label = joined(level.key, key);
    level.key = key.substr(0, kLongestLabel + 1);
    const pii::Heading heading = pii::read_heading(level.label);
    if (is_telling(heading) || ++level.distance > kFurthest) {
      level.outer_label = level.label;
      level.outer_heading =
          is_telling(heading) && heading.reach != pii::Reach::role ? heading : pii::Heading();
      level.distance = 0;
    }
  }
  levels_.push_back(std::move(level));
}

std::string KeyPath::label_for(std::string_view key, std::string_view value) const {
  if (levels_.empty() || levels_.back().key.empty()) return joined("", key);
  const Level& level = levels_.back();
  const bool is_wrapped = is_wrapper(key);
  std::string label = is_wrapped ? level.label : joined(level.key, key);
  if (level.outer_heading && !is_telling(pii::read_heading(label)) &&
      takes_outer_label(level.outer_heading, is_wrapped ? level.key : key, value))
    return level.outer_label;
  return label;
}

}  // namespace hushpage::sources
