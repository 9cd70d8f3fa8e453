#include "redaction/placeholder_forms.h"

#include "pii/placeholder.h"
#include "pii/policy.h"

namespace hushpage::redaction {
namespace {

// How freely a name may be spelt. The less its brackets say, the more it could be something else:
// <address1> is a tag, and "Person 1" is prose.
enum class Spelling {
  any,         // [person 1], [PERSON1]
  capital,     // <Person 1>
  underscore,  // Person_1
};

struct Brackets {
  std::string_view open, close;
  Spelling spelling;
};

constexpr Brackets kBrackets[] = {
    {"[", "]", Spelling::any},           {"%5B", "%5D", Spelling::any},
    {"【", "】", Spelling::any},         {"<", ">", Spelling::capital},
    {"&lt;", "&gt;", Spelling::capital}, {"{{", "}}", Spelling::capital},
    {"{", "}", Spelling::capital},
};

char capital_of(char byte) {
  return is_ascii_lower(byte) ? static_cast<char>(byte - 'a' + 'A') : byte;
}

bool is_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }

class Reader {
 public:
  Reader(TextCursor& cursor, bool is_json) : cursor_(cursor), backslash_(is_json ? "\\\\" : "\\") {}

  // Markdown may escape any mark.
  bool take_mark(std::string_view mark) {
    const std::size_t start = cursor_.at;
    cursor_.take(backslash_);
    if (cursor_.take(mark)) return true;
    cursor_.at = start;
    return false;
  }

  std::string take_name(const std::string& type, Spelling spelling) {
    if (spelling != Spelling::any && cursor_.peek() != type.front()) return "";
    for (const char letter : type) {
      if (letter == '_' ? !take_gap(spelling) : capital_of(cursor_.peek()) != letter) return "";
      cursor_.at += letter == '_' ? 0 : 1;
    }
    const std::string id = take_gap(spelling) ? take_id() : "";
    return id.empty() ? "" : type + '_' + id;
  }

  // Not the start of PERSON_1_NAME, but of PERSON_1__, where the underscores are emphasis.
  bool is_at_word_end() {
    const std::size_t end = cursor_.at;
    cursor_.take("_");
    const bool goes_on = is_alphanumeric(cursor_.peek());
    cursor_.at = end;
    return !goes_on;
  }

 private:
  bool take_gap(Spelling spelling) {
    if (take_mark("_")) return true;
    if (spelling == Spelling::underscore) return false;
    return cursor_.take(" ") || cursor_.take("-") || spelling == Spelling::any;
  }

  std::string take_id() {
    constexpr std::size_t kLongestNumber = 8;
    const bool is_hash = cursor_.take("h") || cursor_.take("H");
    std::string id;
    for (; id.size() < (is_hash ? pii::kHashDigits : kLongestNumber); ++cursor_.at) {
      const char digit = capital_of(cursor_.peek());
      if (!is_ascii_digit(digit) && !(is_hash && digit >= 'A' && digit <= 'F')) break;
      id += is_ascii_digit(digit) ? digit : static_cast<char>(digit - 'A' + 'a');
    }
    if (!is_hash) return id;
    return id.size() == pii::kHashDigits ? 'h' + id : "";
  }

  TextCursor& cursor_;
  std::string_view backslash_;
};

bool is_at_word_start(const TextCursor& cursor) {
  std::string_view before = cursor.text().substr(0, cursor.at);
  if (before.ends_with('_')) before.remove_suffix(1);
  return before.empty() || !is_alphanumeric(before.back()) || before.ends_with("\\n");
}

// One of any type, as we write it.
std::string take_exact(TextCursor& cursor) {
  constexpr std::size_t kLongest = 100;
  const std::size_t start = cursor.at;
  if (!cursor.take("[")) return "";
  while (cursor.at < start + kLongest &&
         (is_ascii_upper(cursor.peek()) || is_ascii_digit(cursor.peek()) || cursor.peek() == '_'))
    ++cursor.at;
  if (cursor.take("]") && pii::placeholder_at(cursor.text(), start).end == cursor.at)
    return std::string(cursor.text().substr(start + 1, cursor.at - start - 2));
  cursor.at = start;
  return "";
}

}  // namespace

PlaceholderForms::PlaceholderForms() {
  static const pii::Policy kDefault = pii::Policy::load("default");
  for (const pii::Treatment& treatment : kDefault.treatments()) {
    if (treatment.action != pii::Operator::keep) add_type(treatment.type);
  }
}

void PlaceholderForms::add_type(const std::string& type) {
  std::string capitals = pii::placeholder_name(type, "");
  capitals.pop_back();
  if (!capitals.empty()) types_.insert(std::move(capitals));
}

std::string PlaceholderForms::take(TextCursor& cursor, bool is_json) const {
  const std::size_t start = cursor.at;
  Reader reader(cursor, is_json);
  const auto take_any = [&](Spelling spelling, const auto& take_end) {
    const std::size_t name_start = cursor.at;
    for (const std::string& type : types_) {
      if (std::string name = reader.take_name(type, spelling); !name.empty() && take_end())
        return name;
      cursor.at = name_start;
    }
    cursor.at = start;
    return std::string();
  };
  if (is_alphanumeric(cursor.peek())) {
    if (!is_ascii_upper(cursor.peek()) || !is_at_word_start(cursor)) return "";
    return take_any(Spelling::underscore, [&] { return reader.is_at_word_end(); });
  }
  for (const Brackets& brackets : kBrackets) {
    if (!reader.take_mark(brackets.open)) continue;
    cursor.take(" ");
    std::string name = take_any(brackets.spelling, [&] {
      cursor.take(" ");
      return reader.take_mark(brackets.close);
    });
    if (!name.empty()) return name;
  }
  return take_exact(cursor);
}

}  // namespace hushpage::redaction
