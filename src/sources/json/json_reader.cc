// JSON and JSON Lines. Our own, since no library says where a string's characters lie in the file.

#include "sources/decoders/nested_text.h"
#include "sources/json/embedded_json.h"
#include "sources/json/json_fields.h"
#include "sources/text/piece_input.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// Python writes the last three.
bool is_literal(std::string_view word) {
  constexpr std::string_view kLiterals[] = {"true", "false",    "null",
                                            "NaN",  "Infinity", "-Infinity"};
  return std::ranges::count(kLiterals, word) > 0;
}

class JsonReader final : public PieceReader {
 public:
  JsonReader(Decoder decoder, bool has_lines, std::vector<std::string> wanted)
      : in_(std::move(decoder)),
        has_lines_(has_lines),
        wanted_(std::move(wanted)),
        are_seen_(wanted_.size()) {
    in_.take_if("\uFEFF");
  }

  std::uint64_t bytes_read() const override { return in_.bytes_read(); }

  bool read(Piece& piece) override {
    for (bool has_closed = false;
         !out_.piece().ends_record && skip_space() && !is_full(has_closed);) {
      has_closed = in_.peek() == '}' || in_.peek() == ']';
      step();
    }
    if (in_.peek() == PieceInput::kEnd) check_end();
    fields_.end_piece();
    return in_.finish(out_, piece);
  }

 private:
  enum class Next { value, value_or_close, key, key_or_close, colon, separator };

  const std::vector<JsonFields::Level>& levels() const { return fields_.levels(); }

  // A piece ends after an object or a list if it can, and within a chosen record not at all.
  bool is_full(bool has_closed) {
    constexpr std::size_t kLargePiece = 16 * PieceInput::kPieceBytes;
    constexpr std::size_t kLargestPiece = 256 * PieceInput::kPieceBytes;
    if (next_ != Next::separator || (!wanted_.empty() && !out_.piece().values.empty()))
      return false;
    if (fields_.awaits_names()) return in_.size() > kLargestPiece;
    return in_.size() > (has_closed ? PieceInput::kPieceBytes : kLargePiece);
  }

  [[noreturn]] void reject() const {
    fail(ErrorCode::input, "it is not valid JSON, at line ", in_.line(),
         ". To read it as plain text, pass --format text");
  }

  void check_end() const {
    if (!levels().empty()) reject();
    for (std::size_t i = 0; i < wanted_.size() && has_records_; ++i) {
      if (!are_seen_[i]) fail(ErrorCode::input, "no record has the field \"", wanted_[i], "\"");
    }
  }

  bool skip_space() {
    while (in_.peek() == ' ' || in_.peek() == '\n' || in_.peek() == '\r' || in_.peek() == '\t')
      in_.take();
    return in_.peek() != PieceInput::kEnd;
  }

  // The records of a JSON file that is a list are its items.
  std::size_t record_depth() const {
    return !has_lines_ && !levels().empty() && !levels().front().is_object ? 1 : 0;
  }

  void step() {
    const int byte = in_.peek();
    const bool may_close =
        next_ == Next::value_or_close || next_ == Next::key_or_close || next_ == Next::separator;
    if (may_close && byte == (levels().back().is_object ? '}' : ']')) {
      const bool ends_records = levels().size() == record_depth();
      in_.take();
      fields_.close();
      return end_value(ends_records);
    }
    if (next_ == Next::separator || next_ == Next::colon) {
      if (byte != (next_ == Next::colon ? ':' : ',')) reject();
      in_.take();
      next_ = next_ == Next::separator && levels().back().is_object ? Next::key : Next::value;
    } else if (next_ == Next::key || next_ == Next::key_or_close) {
      read_key();
    } else {
      read_value(byte);
    }
  }

  void end_value(bool ends_records = false) {
    next_ = levels().empty() ? Next::value : Next::separator;
    if (levels().size() != record_depth() || ends_records) return;
    has_records_ = true;
    out_.piece().ends_record = has_lines_ || !wanted_.empty();
  }

  void read_key() {
    if (in_.peek() != '"') reject();
    const MappedView key = read_string();
    std::optional<std::size_t> scope;
    if (wanted_.empty()) {
      scope = out_.piece().scopes.size();
      add_value(key, Quoting::json_string, kBoundary, in_.raw(), out_);
    }
    fields_.add_key(key.text, scope);
    next_ = Next::colon;
  }

  void read_value(int byte) {
    if (levels().empty() && has_lines_) {
      const std::string_view raw = in_.raw();
      out_.piece().record_start =
          std::max(raw.rfind('\n') + 1, raw.size() - without_byte_order_mark(raw).size());
    }
    if (byte == '{' || byte == '[') {
      if (levels().size() == limits::kNesting) {
        fail(ErrorCode::input, "at line ", in_.line(), " it is nested deeper than the limit of ",
             limits::kNesting);
      }
      is_wanted();
      in_.take();
      fields_.open(byte == '{');
      next_ = byte == '{' ? Next::key_or_close : Next::value_or_close;
      return;
    }
    if (byte == '"') {
      keep_value(read_string(), Quoting::json_string);
    } else {
      read_word();
    }
    end_value();
  }

  void read_word() {
    const MappedView word = in_.view(in_.take_until([](char byte) {
      return static_cast<unsigned char>(byte) <= ' ' || byte == ',' || byte == ']' || byte == '}';
    }));
    if (is_number(word.text)) return keep_value(word, Quoting::json_number);
    if (!is_literal(word.text)) reject();
    is_wanted();
    fields_.skip_value();
  }

  // Its meaning, which is valid until more is read.
  MappedView read_string() {
    constexpr std::size_t kLongestEscape = 12;
    in_.take();
    const std::size_t begin = in_.size();
    bool has_escape = false;
    while (true) {
      in_.take_until([](char next) { return next == '"' || next == '\\' || next == '\n'; });
      if (in_.peek() == '"') break;
      const Escape escape =
          in_.peek() == '\\' ? kJsonEscapes.read(in_.ahead(kLongestEscape)) : Escape();
      if (!escape) reject();
      in_.take(escape.size);
      has_escape = true;
    }
    in_.take();
    const MappedView inside = in_.view({begin, in_.size() - 1});
    return has_escape ? unescape(inside, kJsonEscapes, unescaped_) : inside;
  }

  std::string path(bool has_indices) const {
    std::string path;
    for (std::size_t i = record_depth(); i < levels().size(); ++i) {
      const JsonFields::Level& level = levels()[i];
      if (!level.is_object && !has_indices) continue;
      path.append(path.empty() ? "" : ".")
          .append(level.is_object ? level.key : std::to_string(level.index));
    }
    return path;
  }

  // Whether the value here is, or lies within, a field that was asked for. Notes which.
  bool is_wanted() {
    if (wanted_.empty()) return true;
    const std::string here = path(false) + ".";
    bool is_asked = false;
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      if (here.starts_with(wanted_[i] + ".")) are_seen_[i] = is_asked = true;
    }
    return is_asked;
  }

  void keep_value(const MappedView& text, Quoting quoting) {
    if (!is_wanted()) return fields_.skip_value();
    const Range place = add_value(text, quoting, kBoundary, in_.raw(), out_);
    if (!wanted_.empty()) name_value(text, path(true), out_);
    fields_.add_value(place);
  }

  PieceInput in_;
  PieceBuilder out_;
  JsonFields fields_{out_};
  MappedText unescaped_;
  bool has_lines_;
  std::vector<std::string> wanted_;
  std::vector<bool> are_seen_;
  bool has_records_ = false;
  Next next_ = Next::value;
};

}  // namespace

std::unique_ptr<PieceReader> read_json(Decoder decoder, bool has_lines,
                                       const std::vector<std::string>& fields) {
  return std::make_unique<JsonReader>(std::move(decoder), has_lines, fields);
}

}  // namespace hushpage::sources
