#include "pii/memory.h"

#include <algorithm>

#include "pii/recognizers/labels.h"
#include "pii/recognizers/names.h"
#include "pii/spelling.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kFewestBytesInField = 3;
constexpr std::size_t kFewestBytesInText = 5;
constexpr std::size_t kMostTokensOfShortValue = 4;

Spelling spelling_of(const Tokens& tokens, Stretch value) {
  Spelling spelling;
  for (std::size_t i = value.first; i < value.end; ++i) {
    if (tokens[i].is_alphanumeric()) spelling.add(tokens.lower(i));
  }
  return spelling;
}

bool lies_within(const Claim& claim, std::span<const Claim> sorted) {
  const auto other = std::ranges::lower_bound(sorted, claim.place.end, {},
                                              [](const Claim& one) { return one.place.end; });
  return other != sorted.end() && other->place.begin <= claim.place.begin && !other->is_vague();
}

}  // namespace

Memory Memory::upon(const std::shared_ptr<const Memory>& base) {
  Memory memory;
  memory.people = People({base, &base->people});
  memory.base_ = base;
  return memory;
}

// Each character of such a name is a word of its own elsewhere, so only the whole is looked for,
// and the parts of a foreign one, as in "约翰·史密斯".
void Memory::remember_unspaced(const Tokens& tokens, Stretch name) {
  const auto add = [&](Stretch part) {
    part = tokens.trimmed(part);
    if (part.end > part.first + 1) values_.add(tokens, part, TypeId::person);
  };
  add(name);
  tokens.for_each_part(
      name, [&](std::size_t i) { return !tokens[i].is_word(); }, add);
}

void Memory::remember(const Tokens& tokens, Stretch value, TypeId type,
                      const IsCommonWord& is_common) {
  if (type == TypeId::person && tokens[value.first].is_ideograph)
    return remember_unspaced(tokens, value);
  if (type == TypeId::person) {
    if (are_initials_in_brackets(tokens, value)) return;
    const PersonName name = read_name(tokens, value);
    people.add(name, is_common);
    if (const Stretch initials = initials_after(tokens, value); !initials.empty())
      people.add_initials(tokens.lower(initials.first), name);
    return;
  }
  // A pattern finds an e-mail address wherever it stands.
  if (type == TypeId::email) return;
  if (value.end == value.first + 1 && tokens.is_year(value.first)) return;
  const Token& first = tokens[value.first];
  const bool is_ordinary = value.end == value.first + 1 && first.is_word() &&
                           (first.classes != 0 || first.label != TypeId::none ||
                            (is_common && is_common(tokens.lower(value.first))));
  const std::size_t bytes = tokens.place(value).size();
  if (bytes >= kFewestBytesInText && !is_ordinary) {
    values_.add(tokens, value, type);
  } else if (bytes >= kFewestBytesInField && first.classes == 0) {
    short_values_[spelling_of(tokens, value).hash] = type;
  }
}

void Memory::find_values(const Passage& passage, const Tokens& tokens,
                         std::vector<Claim>& repeats) const {
  if (base_) base_->find_values(passage, tokens, repeats);
  values_.find(tokens, Basis::repeat, repeats);
  if (short_values_.empty()) return;
  for (std::size_t index = 0; index < passage.fields.size(); ++index) {
    const Passage::Field& field = passage.fields[index];
    const Stretch value = tokens.trimmed(tokens.field(index));
    if (field.is_label || value.empty() || value.end > value.first + kMostTokensOfShortValue)
      continue;
    const TypeId* type = short_values_.find(spelling_of(tokens, value).hash);
    // "44.71" is not 4471, and neither is what a label calls an amount.
    if (type != nullptr && tokens[value.first + 1].mark != '.' && !read_heading(field.label))
      repeats.push_back(tokens.claim(value, *type, Basis::repeat));
  }
}

void Memory::find_repeats(const Passage& passage, const Tokens& tokens,
                          std::span<const Claim> found, Claims& claims) const {
  Claims names;
  people.find(tokens, found, names);
  std::vector<Claim> repeats(names.all().begin(), names.all().end());
  find_values(passage, tokens, repeats);
  for (Claim repeat : repeats) {
    // The first reading has judged where its own findings end.
    if (lies_within(repeat, found)) continue;
    if (repeat.type == TypeId::person) {
      const Stretch name = whole_name(tokens, tokens.covering(repeat.place), repeat);
      if (name.empty()) continue;
      repeat.place = tokens.place(name);
    }
    claims.add(repeat);
  }
}

}  // namespace hushpage::pii
