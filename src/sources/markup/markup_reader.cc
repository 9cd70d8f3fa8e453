// XML and HTML files, cut into pieces between elements.

#include "sources/decoders/nested_text.h"
#include "sources/markup/markup_decoder.h"
#include "sources/tables/line_tables.h"
#include "sources/text/piece_input.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{32} << 10;

// After which tag a piece can end without parting a value from its label; 0 if there is none yet.
// The longer a piece has grown, the more places will do.
std::size_t find_cut(std::string_view text, bool is_html) {
  bool follows_end_tag = false;
  for (std::size_t end = 0, at = text.find('<'); at != std::string_view::npos;
       at = text.find('<', std::max(at + 1, end))) {
    const Tag tag = tag_at(text, at);
    if (tag.is_cut_short) break;
    if (tag.kind == Tag::Kind::none) continue;
    const bool closes = tag.kind == Tag::Kind::end || tag.closes_itself;
    if (at > kPieceBytes) {
      const Role role = role_of(tag.inside.in(text), !is_html);
      const bool ends_part =
          closes && (role == Role::data || role == Role::block || role == Role::row);
      const bool ends_record = follows_end_tag && trim(Range{end, at}.in(text)).empty();
      if (ends_part && (ends_record || role == Role::row || at > 2 * kPieceBytes)) return tag.end;
      if (at > 8 * kPieceBytes && (closes || role == Role::line)) return tag.end;
    }
    follows_end_tag = closes;
    end = is_html ? raw_text_end(text, tag) : tag.end;
  }
  return 0;
}

class MarkupReader final : public PieceReader {
 public:
  MarkupReader(Decoder decoder, bool is_html)
      : in_(std::move(decoder)),
        is_html_(is_html),
        markup_(is_html ? MarkupDecoder::Dialect::html : MarkupDecoder::Dialect::xml, out_) {}

  std::uint64_t bytes_read() const override { return in_.bytes_read(); }

  bool read(Piece& piece) override {
    for (std::size_t wanted = 2 * kPieceBytes; in_.size() == 0 && in_.peek() != PieceInput::kEnd;
         wanted *= 2) {
      const std::string_view text = in_.ahead(wanted);
      const bool is_all = text.size() < wanted || text.size() > limits::kValueBytes;
      const std::size_t cut = find_cut(text, is_html_);
      in_.take(cut == 0 && is_all ? text.size() : cut);
    }
    markup_.add(in_.view({0, in_.size()}), 0);
    out_.add_postponed(in_.size());
    LineTables().add({0, out_.size()}, in_.raw(), out_);
    out_.piece().values.push_back({{0, out_.size()}});
    return in_.finish(out_, piece);
  }

 private:
  PieceInput in_;
  PieceBuilder out_;
  bool is_html_;
  MarkupDecoder markup_;
};

}  // namespace

std::unique_ptr<PieceReader> read_markup(Decoder decoder, bool is_html) {
  return std::make_unique<MarkupReader>(std::move(decoder), is_html);
}

}  // namespace hushpage::sources
