// Written out rather than as the reference's regular expression, which takes quadratic time on
// "a.a.a...".

#include "models/gliner2/words.h"

#include <unicode/uchar.h>

namespace hushpage::gliner2 {
namespace {

bool is_space(int value) { return u_isUWhiteSpace(value) != 0 || (value >= 0x1C && value <= 0x1F); }

bool is_word_character(int value) {
  constexpr int kPythonsUnicode = 14;
  if (value == '_' || value == 0x200C || value == 0x200D) return true;
  if ((U_GET_GC_MASK(value) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) == 0) return false;
  UVersionInfo age;
  u_charAge(value, age);
  return age[0] <= kPythonsUnicode;
}

// What a character counts as in a pattern that ignores case; 0 outside ASCII.
char ascii_of(int value) {
  if (value == 0x130 || value == 0x131) return 'i';
  if (value == 0x17F) return 's';
  if (value == 0x212A) return 'k';
  return value < 0x80 ? static_cast<char>(u_tolower(value)) : '\0';
}

class Splitter {
 public:
  explicit Splitter(std::string_view text) : text_(text) {}

  std::size_t word_end(std::size_t at) {
    for (const std::string_view scheme : {"http://", "https://", "www."}) {
      const std::size_t rest = after(at, scheme);
      const std::size_t end = rest == 0 ? 0 : run_end(rest, [](int c) { return !is_space(c); });
      if (end > rest) return end;
    }
    if (at >= local_part_end_) find_email(at);
    if (at < local_part_end_ && email_end_ != 0) return email_end_;
    if (text_[at] == '@') return ascii_run_end(at + 1, "_");

    std::size_t end = run_end(at, is_word_character);
    if (end == at) return code_point_at(text_, at).end;
    while (after(end, "-") != 0 && run_end(end + 1, is_word_character) > end + 1) {
      end = run_end(end + 1, is_word_character);
    }
    return end;
  }

  template <typename Test>
  std::size_t run_end(std::size_t at, const Test& belongs) const {
    while (at < text_.size() && belongs(code_point_at(text_, at).value)) {
      at = code_point_at(text_, at).end;
    }
    return at;
  }

 private:
  // The end of `literal`, or 0 if it does not stand here.
  std::size_t after(std::size_t at, std::string_view literal) const {
    for (const char expected : literal) {
      if (at == text_.size() || ascii_of(code_point_at(text_, at).value) != expected) return 0;
      at = code_point_at(text_, at).end;
    }
    return at;
  }

  std::size_t ascii_run_end(std::size_t at, std::string_view punctuation) const {
    return run_end(at, [&](int value) {
      const char c = ascii_of(value);
      return is_ascii_lower(c) || is_ascii_digit(c) ||
             punctuation.find(c) != std::string_view::npos;
    });
  }

  // The answer holds for every start within the same local part.
  void find_email(std::size_t at) {
    local_part_end_ = ascii_run_end(at, "._%+-");
    email_end_ = 0;
    const std::size_t domain = after(local_part_end_, "@");
    if (domain == 0 || local_part_end_ == at) return;
    const std::size_t domain_end = ascii_run_end(domain, ".-");
    for (std::size_t dot = domain + 1; dot < domain_end; ++dot) {
      if (text_[dot] != '.') continue;
      const std::size_t end = run_end(dot + 1, [](int c) { return is_ascii_lower(ascii_of(c)); });
      if (end > dot + 1 && end > code_point_at(text_, dot + 1).end) email_end_ = end;
    }
  }

  std::string_view text_;
  std::size_t local_part_end_ = 0, email_end_ = 0;
};

}  // namespace

std::vector<Range> split_words(std::string_view text) {
  Splitter splitter(text);
  std::vector<Range> words;
  for (std::size_t at = splitter.run_end(0, is_space); at < text.size();) {
    words.push_back({at, splitter.word_end(at)});
    at = splitter.run_end(words.back().end, is_space);
  }
  return words;
}

}  // namespace hushpage::gliner2
