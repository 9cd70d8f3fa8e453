#include "sources/office/excel/codes.h"

#include <re2/re2.h>

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/office/excel/number_format.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

using sources::Runs;

void add_format(std::string& code, std::deque<NumberFormat>& formats, sources::Texts& texts) {
  NumberFormat& format = formats.emplace_back(code);
  Runs runs;
  for (auto& section : format.sections()) {
    for (NumberFormat::Token& token : section) {
      if (token.kind != NumberFormat::Token::Kind::literal) {
        runs.push_back({" "});
        continue;
      }
      runs.push_back({token.text, [&code, &format, &token](std::string edited) {
                        token.text = std::move(edited);
                        code = format.code();
                      }});
    }
    runs.push_back({" "});
  }
  texts.add_value(std::move(runs));
}

void add_header(std::string& header, std::vector<std::string>& pieces, sources::Texts& texts) {
  pieces = split_print_codes(header);
  Runs runs;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto change = [&header, &pieces, i](std::string edited) {
      pieces[i] = std::move(edited);
      header.clear();
      for (std::size_t j = 0; j < pieces.size(); ++j)
        header += j % 2 == 0 ? replace_all(pieces[j], "&", "&&") : pieces[j];
    };
    // A change of font may stand within a name. The other codes part the words.
    const bool parts_words =
        pieces[i].size() == 2 &&
        std::string_view("LCRPNDTFAZG").find(pieces[i][1]) != std::string_view::npos;
    runs.push_back(i % 2 == 0 ? sources::Run{pieces[i], change}
                              : sources::Run{parts_words ? "\n" : ""});
  }
  texts.add_value(std::move(runs));
}

}  // namespace

std::vector<std::string> split_print_codes(std::string_view header) {
  static const RE2 kCode(R"re((&(?:"[^"]*"|K[0-9A-F+-]{6}|\d{1,3}|[A-Z])))re");
  std::vector<std::string> pieces(1);
  re2::StringPiece rest(header.data(), header.size());
  while (!rest.empty()) {
    if (std::string code; rest[0] == '&' && RE2::Consume(&rest, kCode, &code)) {
      pieces.insert(pieces.end(), {code, ""});
      continue;
    }
    pieces.back() += rest[0];
    rest.remove_prefix(rest.starts_with("&&") ? 2 : 1);
  }
  return pieces;
}

void edit_codes(Element& part, sources::Editor& editor) {
  sources::Texts texts(editor);
  std::deque<NumberFormat> formats;
  std::deque<std::vector<std::string>> headers;
  for_each_element(part, [&](Element& element) {
    if (element.is(" oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter "))
      add_header(element.text, headers.emplace_back(), texts);
    if (element.name == "c:formatCode") add_format(element.text, formats, texts);
    for (auto& [key, value] : element.attributes) {
      if (key == "formatCode") add_format(value, formats, texts);
    }
  });
  texts.flush();
}

}  // namespace hushpage::office
