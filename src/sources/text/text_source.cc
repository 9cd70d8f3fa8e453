#include "sources/text/text_source.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "sources/review/findings_list.h"
#include "sources/review/reviewed_source.h"
#include "sources/text/rewriter.h"
#include "text/json_writer.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

struct TextPart final : Part {
  const Passage& passage() const override { return piece.passage; }
  std::size_t size() const override { return piece.raw.size(); }
  Piece piece;
};

const Piece& piece_of(const Part& part) { return static_cast<const TextPart&>(part).piece; }

class TextParts final : public PartReader {
 public:
  explicit TextParts(const TextFile& file) : reader_(file.pieces()), size_(file.source.size) {}

  std::unique_ptr<Part> next() override {
    auto part = std::make_unique<TextPart>();
    if (!reader_->read(part->piece)) return nullptr;
    part->bytes_done = reader_->bytes_read();
    part->bytes_in_all = size_;
    return part;
  }

 private:
  std::unique_ptr<PieceReader> reader_;
  std::uint64_t size_;
};

// Goes through the findings of a file's pieces in the order of the file, which markup does not
// keep. A value that two pieces see comes once.
class InFileOrder {
 public:
  // `use` gets each finding with its place in the piece's raw text.
  template <typename Use>
  void visit(const Piece& piece, const std::vector<Finding>& findings, const Use& use) {
    placed_.clear();
    for (const Finding& finding : findings)
      placed_.emplace_back(piece.to_raw(finding.place), &finding);
    std::ranges::sort(placed_, {}, [](const auto& entry) { return entry.first.begin; });
    std::size_t covered = piece.raw_body.begin + overhang_;
    for (const auto& [raw, finding] : placed_) {
      if (raw.end <= covered || raw.begin >= piece.raw_body.end) continue;
      use(*finding, Range{std::max(raw.begin, covered), raw.end});
      covered = raw.end;
    }
    overhang_ = covered - std::min(covered, piece.raw_body.end);
  }

 private:
  std::vector<std::pair<Range, const Finding*>> placed_;
  std::size_t overhang_ = 0;  // How far the last finding reaches into the next piece.
};

// The places of findings, in code points of the file or of the record's line.
class Offsets {
 public:
  // A file's byte order mark is no part of its text, but a string's is.
  explicit Offsets(bool skips_byte_order_mark) : skips_mark_(skips_byte_order_mark) {}

  void place(const Piece& piece, const std::vector<Finding>& findings,
             const std::function<void(const Finding&, Range)>& use) {
    CodePointOffsets offsets(piece.raw);
    std::size_t origin = piece.raw_body.begin;
    if (std::exchange(skips_mark_, false))
      origin = piece.raw.size() - without_byte_order_mark(piece.raw).size();
    if (piece.record_start) {
      origin = *piece.record_start;
      body_start_ = 0;
    }
    const std::size_t skipped = offsets(origin);
    const auto offset_of = [&](std::size_t byte) {
      return body_start_ + offsets(std::max(byte, origin)) - skipped;
    };
    order_.visit(piece, findings, [&](const Finding& finding, Range raw) {
      use(finding, {offset_of(raw.begin), offset_of(raw.end)});
    });
    body_start_ = offset_of(piece.raw_body.end);
  }

 private:
  bool skips_mark_;
  InFileOrder order_;
  std::size_t body_start_ = 0;
};

// What listing and redacting share: counting lines, and noting what a person should look at.
class TextWriter : public Writer {
 public:
  explicit TextWriter(const TextFile& file) : file_(file), coverage_{.encoding = file.encoding} {}

  void add(const Part& part, Decision decision) final {
    const Piece& piece = piece_of(part);
    counted_ = piece.raw_body.begin;
    if (decision.keeps_unknown_language) flag(FlagReason::language, line_);
    for (const std::uint64_t line : piece.misfit_lines) flag(FlagReason::table_row, line);
    missing_.note(piece);
    // A prompt has no reviewer.
    if (!file_.source.is_string) flag_findings(piece, decision);
    write(piece, decision.findings);
    line_at(piece, piece.raw_body.end);
  }

  Coverage finish() final {
    end();
    missing_.report(file_, coverage_.warnings);
    if (unlisted_flags_ > 0)
      coverage_.warnings.push_back(concat(unlisted_flags_, " further flags are not listed"));
    return std::move(coverage_);
  }

 protected:
  virtual void write(const Piece& piece, const std::vector<Finding>& findings) = 0;
  virtual void end() = 0;

  const TextFile& file() const { return file_; }
  void count_value() { ++coverage_.values; }
  // Of a place in the piece's raw text, which must not lie before the last one asked for.
  std::uint64_t line_at(const Piece& piece, std::size_t place) {
    const std::size_t end = std::clamp(place, counted_, piece.raw_body.end);
    return line_ += count_lines(Range{std::exchange(counted_, end), end}.in(piece.raw));
  }

 private:
  void flag_findings(const Piece& piece, const Decision& decision) {
    decision.for_each_flagged([&](const Finding& finding, FlagReason reason) {
      const bool is_listed = flag_counts_.at(static_cast<std::size_t>(reason)) < kMostListed;
      const std::size_t at = std::max(piece.to_raw(finding.place).begin, counted_);
      flag(reason, is_listed ? line_ + count_lines(Range{counted_, at}.in(piece.raw)) : 0);
    });
  }

  void flag(FlagReason reason, std::uint64_t line) {
    if (++flag_counts_.at(static_cast<std::size_t>(reason)) > kMostListed) {
      ++unlisted_flags_;
    } else {
      coverage_.flags.push_back({.reason = reason, .line = line});
    }
  }

  static constexpr std::uint64_t kMostListed = 100;

  const TextFile& file_;
  Coverage coverage_;
  MissingFields missing_;
  std::array<std::uint64_t, kFlagKinds.size()> flag_counts_{};
  std::uint64_t unlisted_flags_ = 0;
  std::uint64_t line_ = 1;
  std::size_t counted_ = 0;  // How far into the piece line_ reaches.
};

// Writes {"findings": [...]} for the file, or for each of its records.
class FindingLines final : public TextWriter {
 public:
  FindingLines(const TextFile& file, const pii::Policy& policy, std::string name,
               const OffsetMap& to_original, Result& result)
      : TextWriter(file),
        policy_(policy),
        name_(std::move(name)),
        to_original_(to_original),
        json_([&result](std::string_view text) { result.write(text); }) {}

 private:
  void write(const Piece& piece, const std::vector<Finding>& findings) override {
    if (file().fields.empty()) {
      offsets_.place(piece, findings,
                     [&](const Finding& finding, Range place) { list(finding, place, ""); });
    } else {
      list_in_fields(piece, findings);
    }
    if (piece.ends_record) end_line();
  }

  void end() override {
    if (file().format != TextFormat::json_lines && file().fields.empty()) end_line();
  }

  // Offsets count from the start of each value, which is named unless it is the one field asked
  // for.
  void list_in_fields(const Piece& piece, const std::vector<Finding>& findings) {
    const std::vector<std::string>& fields = file().fields;
    std::vector<const Finding*> in_file;
    in_file.reserve(findings.size());
    for (const Finding& finding : findings) in_file.push_back(&finding);
    std::ranges::sort(in_file, {},
                      [&](const Finding* one) { return piece.raw_places[one->place.begin]; });
    for (const Finding* finding : in_file) {
      const Value& value = piece.value_at(finding->place.begin);
      list(*finding, piece.in_value(finding->place),
           fields.size() == 1 && value.field == fields.front() ? "" : value.field);
    }
  }

  void list(const Finding& finding, Range place, const std::string& field) {
    place = {to_original_(place.begin, false), to_original_(place.end, true)};
    start_line();
    json_.open_object().key("type").value(policy_[finding.type].type);
    json_.key("start").value(place.begin).key("end").value(place.end);
    json_.key("score").value(std::round(finding.score * 1e4) / 1e4);
    if (!field.empty()) json_.key("field").value(field);
    json_.close();
    count_value();
  }

  void start_line() {
    if (std::exchange(is_line_open_, true)) return;
    json_.open_object();
    if (!name_.empty()) json_.key("file").value(name_);
    json_.key("findings").open_list();
  }

  void end_line() {
    start_line();
    json_.close().close();
    is_line_open_ = false;
  }

  const pii::Policy& policy_;
  std::string name_;
  const OffsetMap& to_original_;
  JsonWriter json_;
  Offsets offsets_{true};
  bool is_line_open_ = false;
};

class RedactedText final : public TextWriter {
 public:
  RedactedText(const TextFile& file, const Edits& edits, Result& result)
      : TextWriter(file), edits_(edits), result_(result), encoder_(file.encoder()) {}

 private:
  void write(const Piece& piece, const std::vector<Finding>& findings) override {
    std::vector<Edit> edits;
    edits.reserve(findings.size());
    for (const Finding& finding : findings)
      edits.push_back({finding.place, edits_.replacement_for(finding)});
    const auto on_change = [&](std::size_t edit, std::string_view old_text, Range written) {
      if (edits_.on_change) edits_.on_change(findings[edit], old_text, written);
    };
    result_.write(encoder_.convert(rewriter_.rewrite(piece, edits, on_change), false));
    order_.visit(piece, findings, [&](const Finding& finding, Range raw) {
      count_value();
      if (edits_.on_removal)
        edits_.on_removal(finding, {.line = line_at(piece, raw.begin),
                                    .location = piece.passage.location_at(finding.place.begin)});
    });
  }

  void end() override { result_.write(encoder_.convert("", true)); }

  const Edits& edits_;
  Result& result_;
  Transcoder encoder_;
  Rewriter rewriter_;
  InFileOrder order_;
};

class StringPlaces final : public Writer {
 public:
  explicit StringPlaces(std::function<void(const Finding&, Range)> use) : use_(std::move(use)) {}
  void add(const Part& part, Decision decision) override {
    offsets_.place(piece_of(part), decision.findings, use_);
  }
  Coverage finish() override { return {}; }

 private:
  std::function<void(const Finding&, Range)> use_;
  Offsets offsets_{false};
};

class ListedText final : public Writer {
 public:
  ListedText(const File& file, const Context& context, bool is_one_line, Result& result)
      : list_(file, context, is_one_line, result) {}

  void add(const Part& part, Decision decision) override { list_.add(part, decision); }

  Coverage finish() override {
    list_.finish();
    return {};
  }

 private:
  FindingsList list_;
};

class TextSource final : public Source {
 public:
  // Only the lists need the context.
  explicit TextSource(File file, const Context* context = nullptr)
      : file_(std::move(file)), text_(file_.input, file_.name, file_.text), context_(context) {}

  std::unique_ptr<PartReader> parts() const override { return std::make_unique<TextParts>(text_); }

  std::unique_ptr<Writer> list(Result& result, bool is_one_of_many) const override {
    return std::make_unique<ListedText>(file_, *context_, is_one_of_many, result);
  }

  std::unique_ptr<Writer> list_offsets(Result& result, const std::string& name) const override {
    return std::make_unique<FindingLines>(text_, context_->policy, name, file_.to_original, result);
  }

  std::unique_ptr<Writer> redact(std::span<Result* const> results,
                                 const Edits& edits) const override {
    return std::make_unique<RedactedText>(text_, edits, *results.front());
  }

  std::unique_ptr<Parts> reopen(Input saved) const override {
    saved.is_string = file_.input.is_string;
    return std::make_unique<TextSource>(
        File{.input = std::move(saved), .text = {text_.format, text_.encoding, text_.fields}});
  }

 private:
  File file_;
  TextFile text_;
  const Context* context_;
};

std::unique_ptr<Source> open_text(const File& file, Context& context) {
  return with_review(std::make_unique<TextSource>(file, &context),
                     file.is_reviewed() ? read_review(file, context) : nullptr);
}

}  // namespace

const Adapter kTextAdapter = {open_text, own_extension, true};

std::vector<std::string> own_extension(const File& file, const PageOptions&) {
  return {file.name == "-" ? ".txt" : file.name.extension().string()};
}

std::unique_ptr<Source> open_string(std::string_view text, TextFormat format) {
  File file{.input = Input::of_memory(text), .text = {format, kUtf8}};
  file.input.is_string = true;
  return std::make_unique<TextSource>(std::move(file));
}

std::unique_ptr<Writer> place_in_string(std::function<void(const Finding&, Range)> use) {
  return std::make_unique<StringPlaces>(std::move(use));
}

void MissingFields::report(const TextFile& file, std::vector<std::string>& warnings) const {
  if (count_ == 0 || file.fields.empty()) return;
  warnings.push_back(concat(count_, count_ == 1 ? " record has" : " records have",
                            " no text in the fields asked for"));
}

}  // namespace hushpage::sources
