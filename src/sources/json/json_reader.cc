// JSON and JSON Lines. Our own, since no library says where a string's characters lie in the file.

#include <charconv>

#include "sources/text/piece_builder.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// -1 unless `text` starts with \uXXXX.
int read_code_unit(std::string_view text) {
  unsigned value = 0;
  const bool is_escape = text.size() >= 6 && text.starts_with("\\u") &&
                         std::from_chars(&text[2], &text[2] + 4, value, 16).ptr == &text[2] + 4;
  return is_escape ? static_cast<int>(value) : -1;
}

// Python writes the last three.
bool is_literal(std::string_view word) {
  constexpr std::string_view kLiterals[] = {"true", "false",    "null",
                                            "NaN",  "Infinity", "-Infinity"};
  return std::ranges::count(kLiterals, word) > 0;
}

bool is_number(std::string_view word) {
  double value = 0;
  return word.find_first_not_of("0123456789+-.eE") == std::string_view::npos && !word.empty() &&
         std::from_chars(word.data(), word.data() + word.size(), value).ptr ==
             word.data() + word.size();
}

class JsonReader final : public PieceReader {
 public:
  JsonReader(Decoder decoder, bool has_lines, std::vector<std::string> fields)
      : in_(std::move(decoder)),
        has_lines_(has_lines),
        fields_(std::move(fields)),
        are_seen_(fields_.size()) {
    in_.take_if("\uFEFF");
  }

  std::uint64_t bytes_read() const override { return in_.bytes_read(); }

  bool read(Piece& piece) override {
    constexpr std::size_t kLargestPiece = 16 * PieceBuilder::kPieceBytes;
    Piece& open = in_.piece();
    // A large object is cut where one of its members ends, and a record is not cut at all.
    for (bool has_closed = false; !open.ends_record && skip_space();) {
      const std::size_t size = fields_.empty()       ? open.raw.size()
                               : open.values.empty() ? open.raw.size()
                                                     : 0;
      if (next_ == Next::separator &&
          size > (has_closed ? PieceBuilder::kPieceBytes : kLargestPiece))
        break;
      has_closed = in_.peek() == '}' || in_.peek() == ']';
      step();
    }
    if (in_.peek() == PieceBuilder::kEnd) check_end();
    return in_.finish(piece);
  }

 private:
  enum class Next { value, value_or_close, key, key_or_close, colon, separator };

  struct Level {
    bool is_object = false;
    std::string key;
    std::size_t index = 0;
    std::string last_text;  // Of an earlier member.
  };

  [[noreturn]] void reject() const {
    fail(ErrorCode::input, "it is not valid JSON, at line ", in_.line(),
         ". To read it as plain text, pass --format text");
  }

  void check_end() const {
    if (!levels_.empty()) reject();
    for (std::size_t i = 0; i < fields_.size() && has_records_; ++i) {
      if (!are_seen_[i]) fail(ErrorCode::input, "no record has the field \"", fields_[i], "\"");
    }
  }

  bool skip_space() {
    while (in_.peek() == ' ' || in_.peek() == '\n' || in_.peek() == '\r' || in_.peek() == '\t')
      in_.take();
    return in_.peek() != PieceBuilder::kEnd;
  }

  // The records of a JSON file that is a list are its items.
  std::size_t record_depth() const {
    return !has_lines_ && !levels_.empty() && !levels_.front().is_object ? 1 : 0;
  }

  void step() {
    const int byte = in_.peek();
    const bool may_close =
        next_ == Next::value_or_close || next_ == Next::key_or_close || next_ == Next::separator;
    if (may_close && byte == (levels_.back().is_object ? '}' : ']')) {
      const bool ends_records = levels_.size() == record_depth();
      in_.take();
      levels_.pop_back();
      return end_value(ends_records);
    }
    if (next_ == Next::separator || next_ == Next::colon) {
      if (!in_.take_if(next_ == Next::colon ? ":" : ",")) reject();
      levels_.back().index += next_ == Next::separator ? 1 : 0;
      next_ = next_ == Next::separator && levels_.back().is_object ? Next::key : Next::value;
    } else if (next_ == Next::key || next_ == Next::key_or_close) {
      read_key();
    } else {
      read_value(byte);
    }
  }

  void end_value(bool ends_records = false) {
    next_ = levels_.empty() ? Next::value : Next::separator;
    if (levels_.size() != record_depth() || ends_records) return;
    has_records_ = true;
    in_.piece().ends_record = has_lines_ || !fields_.empty();
  }

  void read_key() {
    if (in_.peek() != '"') reject();
    read_string();
    levels_.back().key = in_.value();
    if (fields_.empty()) {
      in_.piece().passage.fields.push_back({.place = in_.value_range(), .is_label = true});
      in_.close_value(Quoting::json_string, "", kRowEnd);
    } else {
      in_.drop_value();
    }
    in_.take();
    next_ = Next::colon;
  }

  void read_value(int byte) {
    if (levels_.empty() && has_lines_) {
      const std::string_view raw = in_.piece().raw;
      in_.piece().record_start =
          std::max(raw.rfind('\n') + 1, raw.size() - without_byte_order_mark(raw).size());
    }
    if (byte == '{' || byte == '[') {
      if (levels_.size() == limits::kNesting) {
        fail(ErrorCode::input, "at line ", in_.line(), " it is nested deeper than the limit of ",
             limits::kNesting);
      }
      note_fields();
      in_.take();
      levels_.push_back({byte == '{'});
      next_ = byte == '{' ? Next::key_or_close : Next::value_or_close;
      return;
    }
    if (byte == '"') {
      read_string();
      keep_value(Quoting::json_string);
      in_.take();
    } else {
      read_word();
    }
    end_value();
  }

  void read_word() {
    in_.open_value();
    in_.take_until([](char byte) {
      return static_cast<unsigned char>(byte) <= ' ' || byte == ',' || byte == ']' || byte == '}';
    });
    if (is_number(in_.value())) return keep_value(Quoting::json_number);
    if (!is_literal(in_.value())) reject();
    note_fields();
    in_.drop_value();
  }

  // Up to its closing quote.
  void read_string() {
    in_.take();
    in_.open_value();
    for (int byte = in_.peek(); byte != '"'; byte = in_.peek()) {
      if (byte == PieceBuilder::kEnd || byte == '\n') reject();
      if (byte == '\\') {
        read_escape();
      } else {
        in_.take_until([](char next) { return next == '"' || next == '\\' || next == '\n'; });
      }
    }
  }

  void read_escape() {
    constexpr std::string_view kNames = "\"\\/bfnrt";
    constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
    const std::string_view text = in_.ahead(12);
    if (text.size() > 1 && kNames.find(text[1]) != std::string_view::npos) {
      return in_.take_as(kMeanings.substr(kNames.find(text[1]), 1), 2);
    }
    int value = read_code_unit(text);
    if (value < 0) reject();
    const int low = read_code_unit(text.substr(6));
    const bool is_pair = (value & 0xFC00) == 0xD800 && low >= 0 && (low & 0xFC00) == 0xDC00;
    if (is_pair) value = 0x10000 + ((value & 0x3FF) << 10) + (low & 0x3FF);
    std::string character;
    append_code_point(character, value >= 0xD800 && value < 0xE000 ? 0xFFFD : value);
    in_.take_as(character, is_pair ? 12 : 6);
  }

  std::string path(bool has_indices) const {
    std::string path;
    for (std::size_t i = record_depth(); i < levels_.size(); ++i) {
      if (!levels_[i].is_object && !has_indices) continue;
      path.append(path.empty() ? "" : ".")
          .append(levels_[i].is_object ? levels_[i].key : std::to_string(levels_[i].index));
    }
    return path;
  }

  // Whether the value here is, or lies within, a field that was asked for.
  bool note_fields() {
    const std::string here = fields_.empty() ? "" : path(false) + ".";
    bool is_asked = false;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (here.starts_with(fields_[i] + ".")) are_seen_[i] = is_asked = true;
    }
    return is_asked;
  }

  // The two nearest keys: "customer id". A form's {"label": "Passport", "value": ...} has its own.
  std::string heading() const {
    constexpr std::size_t kLongestKey = 100;
    std::string heading;
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      if (!level->is_object) continue;
      if (heading.empty() && level->key == "value" && !level->last_text.empty())
        return level->last_text;
      if (!heading.empty())
        return level->key.size() + heading.size() < kLongestKey ? level->key + " " + heading
                                                                : heading;
      heading = level->key.substr(0, kLongestKey + 1);
    }
    return heading;
  }

  void keep_value(Quoting quoting) {
    if (!note_fields() && !fields_.empty()) return in_.drop_value();
    in_.piece().passage.fields.push_back({in_.value_range(), heading()});
    constexpr std::size_t kLongestLabel = 60;
    if (!levels_.empty())
      levels_.back().last_text = in_.value().size() <= kLongestLabel ? in_.value() : "";
    in_.close_value(quoting, fields_.empty() ? "" : path(true), kRowEnd);
  }

  PieceBuilder in_;
  bool has_lines_;
  std::vector<std::string> fields_;
  std::vector<bool> are_seen_;
  bool has_records_ = false;
  std::vector<Level> levels_;
  Next next_ = Next::value;
};

}  // namespace

std::unique_ptr<PieceReader> read_json(Decoder decoder, bool has_lines,
                                       const std::vector<std::string>& fields) {
  return std::make_unique<JsonReader>(std::move(decoder), has_lines, fields);
}

}  // namespace hushpage::sources
