#include "redaction/numbering.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "pii/placeholder.h"
#include "sources/sandboxed/compound.h"

namespace hushpage::redaction {
namespace {

std::uint64_t key_of(pii::TypeId type, std::string_view identity) {
  return std::hash<std::string_view>()(identity) + static_cast<std::uint64_t>(type);
}

std::uint64_t key_of(Number number) {
  return static_cast<std::uint64_t>(number.type) << 32U | number.value;
}

// Takes a result byte by byte, and writes each number as its index among the distinct ones.
class Outliner {
 public:
  explicit Outliner(const pii::Policy& policy) {
    for (const pii::Treatment& treatment : policy.treatments())
      openings_.push_back(pii::placeholder_name(treatment.type, ""));
  }

  void add(std::string_view bytes) {
    for (const char byte : bytes) {
      if (byte != '\0') add(byte);  // So UTF-16 and UTF-32 read as ASCII.
    }
    digest_.add(std::exchange(text_, {}));
  }

  Outline finish() && {
    add("\n");
    return {digest_.finish(), std::move(numbers_), ""};
  }

 private:
  void add(char byte) {
    constexpr std::size_t kLongestName = 128;
    if (number_.type != pii::TypeId::none && is_ascii_digit(byte)) {
      number_.value = 10 * number_.value + (byte - '0');
      return;
    }
    if (number_.value != 0) {
      const auto [known, is_new] = indices_.try_emplace(number_, numbers_.size());
      if (is_new) numbers_.push_back(number_);
      text_ += std::to_string(known->second);
    }
    number_ = {};
    text_ += byte;
    if (byte == '\\') return;  // Markdown may escape the underscore.
    if (!is_ascii_upper(byte) && !is_ascii_digit(byte) && byte != '_') return name_.clear();
    if (name_.size() == 2 * kLongestName) name_.erase(0, kLongestName);
    name_ += byte;
    if (byte == '_') number_.type = type_at_end();
  }

  // The longest, since "IP_ADDRESS_" also ends in "ADDRESS_".
  pii::TypeId type_at_end() const {
    pii::TypeId type = pii::TypeId::none;
    for (std::size_t i = 0, longest = 0; i < openings_.size(); ++i) {
      if (openings_[i].size() <= longest || !name_.ends_with(openings_[i])) continue;
      longest = openings_[i].size();
      type = static_cast<pii::TypeId>(i);
    }
    return type;
  }

  std::vector<std::string> openings_;  // By type, such as "PERSON_".
  std::string name_, text_;
  Number number_;
  Digest digest_;
  std::vector<Number> numbers_;
  std::map<Number, std::size_t> indices_;
};

}  // namespace

Outline outline_of(const sources::Input& result, const pii::Policy& policy) {
  Outliner outliner(policy);
  result.for_each_chunk([&](std::string_view chunk) { outliner.add(chunk); });
  return std::move(outliner).finish();
}

Outline outline_of_pdf(const sources::Input& result, const pii::Policy& policy) {
  Outliner outliner(policy);
  const sources::SavedPdf saved = sources::read_saved_pdf(result);
  outliner.add(saved.texts);
  Outline outline = std::move(outliner).finish();
  outline.drawing = saved.drawing;
  return outline;
}

Outline outline_of(const sources::Parts& result, const pii::Policy& policy) {
  Outliner outliner(policy);
  const std::unique_ptr<sources::PartReader> reader = result.parts();
  while (const std::unique_ptr<sources::Part> part = reader->next())
    outliner.add(part->passage().body.in(part->passage().text));
  return std::move(outliner).finish();
}

Numbering Numbering::upon(const Numbering& base) {
  Numbering draft;
  draft.base_ = &base;
  draft.last_ = base.last_;
  return draft;
}

Numbering::Use Numbering::use_of(Number number) const {
  if (const Use* use = uses_.find(key_of(number))) return *use;
  return base_ != nullptr ? base_->use_of(number) : Use::free;
}

std::uint32_t Numbering::number_for(pii::TypeId type, std::string_view identity) {
  const std::uint64_t key = key_of(type, identity);
  if (const std::uint32_t* known = base_ != nullptr ? base_->numbers_.find(key) : nullptr)
    return *known;
  std::uint32_t& value = numbers_[key];
  if (value != 0) return value;
  std::uint32_t& last = last_[type];
  do {
    value = ++last;
  } while (use_of({type, value}) != Use::free);
  if (base_ != nullptr) drafted_keys_[{type, value}] = key;
  return value;
}

void Numbering::give(Number number, std::uint64_t key) {
  numbers_[key] = number.value;
  uses_[key_of(number)] = Use::given;
}

void Numbering::assign(Number number, std::string_view identity) {
  give(number, key_of(number.type, identity));
  last_[number.type] = std::max(last_[number.type], number.value);
}

void Numbering::reserve(Number number) {
  if (use_of(number) == Use::free) uses_[key_of(number)] = Use::reserved;
}

bool Numbering::adopt(const Numbering& draft, std::span<const Number> drafted,
                      std::span<const Number> existing) {
  if (drafted.size() != existing.size()) return false;
  std::vector<std::pair<Number, std::uint64_t>> gifts;
  for (std::size_t i = 0; i < drafted.size(); ++i) {
    const auto key = draft.drafted_keys_.find(drafted[i]);
    if (key == draft.drafted_keys_.end()) {
      if (drafted[i] != existing[i]) return false;
    } else if (const std::uint32_t* known = numbers_.find(key->second)) {
      if (*known != existing[i].value) return false;
    } else {
      if (use_of(existing[i]) == Use::given) return false;
      gifts.emplace_back(existing[i], key->second);
    }
  }
  for (const auto& [number, key] : gifts) give(number, key);
  return true;
}

void Numbering::adopt_rest(const Numbering& draft) {
  for (const auto& [number, key] : draft.drafted_keys_) {
    if (numbers_.find(key) == nullptr && use_of(number) == Use::free) give(number, key);
  }
}

}  // namespace hushpage::redaction
