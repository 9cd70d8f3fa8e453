#include "sources/mail/rtf.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/tables/key_path.h"
#include "text/code_points.h"

namespace hushpage::mail {
namespace {

using sources::is_one_of;

// What the format says its window starts with.
constexpr std::string_view kFirstWindow =
    "{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern "
    "\\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0"
    "\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx";
static_assert(kFirstWindow.size() == 207);

// Of a font's \fcharset; 0 for the document's own.
std::uint32_t code_page_of_font(long charset) {
  static const std::map<long, std::uint32_t> pages = {
      {128, 932},  {129, 949},  {134, 936},  {136, 950},  {161, 1253}, {162, 1254}, {163, 1258},
      {177, 1255}, {178, 1256}, {186, 1257}, {204, 1251}, {222, 874},  {238, 1250}};
  return pages.contains(charset) ? pages.at(charset) : 0;
}

class RtfReader {
 public:
  RtfText read(std::string_view rtf) && {
    for (rest_ = rtf; !rest_.empty();) {
      const char byte = take();
      if (byte == '{') {
        if (groups_.size() > limits::kXmlDepth)
          fail(ErrorCode::input, "its RTF is nested too deeply");
        groups_.push_back(groups_.back());
      } else if (byte == '}' && groups_.size() > 1) {
        decode_bytes();
        groups_.pop_back();
      } else if (byte == '\\' && !rest_.empty()) {
        is_ascii_letter(rest_[0]) ? read_word() : read_sign();
      } else if (byte != '\r' && byte != '\n' && byte != '\0' && byte != '}') {
        add_byte(byte);
      }
    }
    decode_bytes();
    RtfText result{.is_html = is_html_};
    text_.toUTF8String(result.text);
    return result;
  }

 private:
  struct Group {
    bool is_skipped = false;
    bool is_only_rtf = false;  // It stands for HTML that is given elsewhere.
    bool is_hidden = false;
    long font = -1;
    long fallback_size = 1;  // How many characters follow \u for older readers.
  };

  char take() { return std::exchange(rest_, rest_.substr(1))[0]; }

  bool is_shown() const {
    return !groups_.back().is_skipped && !groups_.back().is_only_rtf && !groups_.back().is_hidden;
  }

  void add_byte(char byte) {
    if (fallback_left_ > 0) return void(--fallback_left_);
    if (is_shown()) bytes_ += byte;
  }

  void decode_bytes() {
    if (bytes_.empty()) return;
    const std::uint32_t own = font_pages_[groups_.back().font];
    const icu::UnicodeString text(bytes_.data(), static_cast<std::int32_t>(bytes_.size()),
                                  charset_of_code_page(own != 0 ? own : page_).c_str());
    if (text.isBogus() != 0) fail(ErrorCode::input, "its character set is unknown");
    text_ += text;
    bytes_.clear();
  }

  void add_unit(char16_t unit) {
    decode_bytes();
    if (is_shown() && unit != 0) text_ += unit;
  }

  void read_sign() {
    const char sign = take();
    if (sign == '\'') {
      const std::string_view digits = rest_.substr(0, 2);
      unsigned value = '?';
      std::from_chars(digits.begin(), digits.end(), value, 16);
      rest_.remove_prefix(digits.size());
      add_byte(static_cast<char>(value));
    } else if (sign == '*') {
      if (!rest_.starts_with("\\htmltag")) groups_.back().is_skipped = true;
    } else if (sign == '\\' || sign == '{' || sign == '}') {
      add_byte(sign);
    } else if (sign != '-') {
      add_unit(sign == '_' ? u'-' : sign == '~' ? u'\u00A0' : u'\n');
    }
  }

  void read_word() {
    static const std::map<std::string, char16_t> characters = {
        {"par", u'\n'},   {"line", u'\n'},  {"row", u'\n'},      {"tab", u'\t'},
        {"cell", u'\t'},  {"emdash", u'—'}, {"endash", u'–'},    {"bullet", u'•'},
        {"lquote", u'‘'}, {"rquote", u'’'}, {"ldblquote", u'“'}, {"rdblquote", u'”'}};
    std::string word;
    while (!rest_.empty() && is_ascii_letter(rest_[0])) word += take();
    long number = 1;
    rest_.remove_prefix(std::from_chars(rest_.begin(), rest_.end(), number).ptr - rest_.begin());
    if (rest_.starts_with(' ')) take();

    Group& group = groups_.back();
    if (characters.contains(word)) add_unit(characters.at(word));
    if (word == "u") {
      add_unit(static_cast<char16_t>(number));
      fallback_left_ = group.fallback_size;
    }
    if (word == "f") {
      decode_bytes();
      group.font = number;
    }
    if (word == "uc") group.fallback_size = number;
    if (word == "fcharset") font_pages_[group.font] = code_page_of_font(number);
    if (word == "ansicpg") page_ = static_cast<std::uint32_t>(number);
    if (word == "fromhtml") is_html_ = true;
    if (word == "htmlrtf") group.is_only_rtf = number != 0;
    if (word == "htmltag") group.is_only_rtf = false;
    if (word == "v" || word == "plain") group.is_hidden = word == "v" && number != 0;
    if (word == "bin")
      rest_.remove_prefix(std::min(static_cast<std::size_t>(number), rest_.size()));
    if (is_one_of(word, " fonttbl colortbl stylesheet info pict objdata fldinst "))
      group.is_skipped = true;
  }

  std::string_view rest_;
  std::vector<Group> groups_{1};
  std::map<long, std::uint32_t> font_pages_;
  std::uint32_t page_ = 1252;
  long fallback_left_ = 0;
  bool is_html_ = false;
  std::string bytes_;  // Not yet decoded, since a character may take several.
  icu::UnicodeString text_;
};

}  // namespace

std::string decompress_rtf(std::string_view packed) {
  constexpr std::size_t kHeadBytes = 16;
  constexpr std::size_t kWindow = 4096;
  const std::string_view kind = packed.size() < kHeadBytes ? "" : packed.substr(8, 4);
  if (kind != "LZFu" && kind != "MELA") fail(ErrorCode::input, "its RTF is damaged");
  packed.remove_prefix(kHeadBytes);
  if (kind == "MELA") return std::string(packed);

  std::string text(kFirstWindow);
  const auto take = [&] {
    return static_cast<unsigned char>(std::exchange(packed, packed.substr(1))[0]);
  };
  // Each bit of a control byte says whether a literal follows, or a place in the window.
  for (unsigned control = 1; !packed.empty(); control >>= 1U) {
    if (control == 1) control = take() | 0x100U;
    if (packed.size() <= (control & 1U)) break;
    if ((control & 1U) == 0) {
      text += static_cast<char>(take());
      continue;
    }
    const unsigned high = take();
    const unsigned reference = high << 8U | take();
    const std::size_t distance = (text.size() - (reference >> 4U)) % kWindow;
    if (distance == 0) return text.substr(kFirstWindow.size());
    if (distance > text.size()) break;
    for (unsigned count = (reference & 15U) + 2; count > 0; --count)
      text += text[text.size() - distance];
  }
  fail(ErrorCode::input, "its RTF is damaged");
}

RtfText text_of_rtf(std::string_view rtf) { return RtfReader().read(rtf); }

std::string charset_of_code_page(std::uint32_t page) {
  static const std::map<std::uint32_t, const char*> names = {
      {65001, "UTF-8"},  {1200, "UTF-16LE"},     {20127, "windows-1252"}, {20866, "KOI8-R"},
      {21866, "KOI8-U"}, {50220, "ISO-2022-JP"}, {50221, "ISO-2022-JP"},  {51932, "EUC-JP"},
      {51949, "EUC-KR"}, {54936, "GB18030"}};
  if (names.contains(page)) return names.at(page);
  return page > 28590 && page <= 28606 ? concat("ISO-8859-", page - 28590)
                                       : concat("windows-", page);
}

}  // namespace hushpage::mail
