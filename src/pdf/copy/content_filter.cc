#include "pdf/copy/content_filter.h"

#include <algorithm>

#include "pdf/qpdf.h"

namespace hushpage::pdf {
namespace {

using Token = QPDFTokenizer::Token;

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

class ContentFilter final : public QPDFObjectHandle::TokenFilter {
 public:
  ContentFilter(const std::vector<ShownText>& texts, bool drops_hidden_text, bool drops_fonts)
      : texts_(texts), drops_hidden_text_(drops_hidden_text), drops_fonts_(drops_fonts) {}

  void handleToken(const Token& token) override {
    tokens_.push_back(token);
    if (token.getType() != QPDFTokenizer::tt_word) return;
    take_operator(token.getValue());
    tokens_.clear();
  }

  void handleEOF() override {
    for (std::size_t i = 1; i < is_invisible_.size(); ++i) result.operators += "\nQ";
  }

  FilteredContent result;
  std::size_t text_count = 0;
  bool has_kept_text = false;

 private:
  void take_operator(const std::string& name) {
    if (is_one_of(name, {"Tj", "TJ", "'", "\""})) return take_text(name);
    if ((name == "Q" && is_invisible_.size() == 1) || (name == "Tf" && drops_fonts_)) return;
    if (name == "q") is_invisible_.push_back(is_invisible_.back());
    if (name == "Q") is_invisible_.pop_back();
    if (name == "Tr") is_invisible_.back() = has_operand(QPDFTokenizer::tt_integer, "3");
    if (name == "BDC") drop_content_id();
    const bool is_harmless = name[0] == 'T' || is_one_of(name, {"q", "Q", "cm", "Do", "BT", "ET",
                                                                "BMC", "BDC", "EMC", "g", "rg"});
    continues_ = continues_ && name[0] == 'T';
    result.has_only_images = result.has_only_images && is_harmless;
    copy_tokens();
  }

  // PDFium makes no object of an operator whose strings are empty.
  void take_text(const std::string& name) {
    const bool is_object = std::any_of(tokens_.begin(), tokens_.end(), [](const Token& token) {
      return token.getType() == QPDFTokenizer::tt_string && !token.getValue().empty();
    });
    const ShownText* shown =
        is_object && text_count < texts_.size() ? &texts_[text_count] : nullptr;
    text_count += is_object ? 1 : 0;
    if (drops_hidden_text_ && (is_invisible_.back() || (shown != nullptr && shown->is_hidden))) {
      if (name[0] != 'T') result.operators += " T* ";
      return;
    }
    has_kept_text = true;
    result.has_only_images = false;
    const std::size_t begin = result.operators.size();
    copy_tokens();
    if (shown == nullptr) return;
    if (shown->is_blank && continues_) {
      result.texts.back().end = result.operators.size();
    } else {
      result.texts.push_back({begin, result.operators.size(), shown->x, shown->y, continues_});
    }
    continues_ = true;
  }

  bool has_operand(QPDFTokenizer::token_type_e type, const char* value) const {
    return std::find(tokens_.begin(), tokens_.end(), Token(type, value)) != tokens_.end();
  }

  void drop_content_id() {
    const auto key =
        std::find(tokens_.begin(), tokens_.end(), Token(QPDFTokenizer::tt_name, "/MCID"));
    const auto value = std::find_if(key, tokens_.end(), [](const Token& token) {
      return token.getType() == QPDFTokenizer::tt_integer;
    });
    if (value != tokens_.end()) tokens_.erase(key, value + 1);
  }

  void copy_tokens() {
    for (const Token& token : tokens_) {
      if (token.getType() == QPDFTokenizer::tt_name) result.names.insert(token.getValue());
      result.operators += token.getRawValue();
    }
  }

  const std::vector<ShownText>& texts_;
  const bool drops_hidden_text_, drops_fonts_;
  bool continues_ = false;
  std::vector<Token> tokens_;              // Since the last operator.
  std::vector<bool> is_invisible_{false};  // For each saved state.
};

}  // namespace

FilteredContent filter_content(QPDFPageObjectHelper& source, const std::vector<ShownText>& texts,
                               bool drops_hidden_text) {
  ContentFilter filter(texts, drops_hidden_text, false);
  source.filterContents(&filter);
  if (!texts.empty() && filter.text_count != texts.size())
    return filter_content(source, {}, drops_hidden_text);
  if (filter.has_kept_text || filter.text_count == 0) return std::move(filter.result);
  ContentFilter without_fonts(texts, drops_hidden_text, true);
  source.filterContents(&without_fonts);
  return std::move(without_fonts.result);
}

}  // namespace hushpage::pdf
