#include "jobs/scan_lines.h"

#include <array>
#include <charconv>

#include "base/fail.h"
#include "sources/text/rewriter.h"

namespace hushpage {
namespace {

// Writes as it goes, since one line may hold a million findings.
class LineWriter {
 public:
  LineWriter(bool names_file, const Write& write, TextOutcome& outcome)
      : opening_(R"({"findings": [)"), write_(write), outcome_(outcome) {
    if (names_file) opening_ = with_file_name(opening_, outcome.input);
  }

  void add(const Finding& finding, const std::string& field = "") {
    std::array<char, 16> score{};
    std::to_chars(score.data(), &score.back(), finding.score, std::chars_format::fixed, 4);
    std::string json = std::exchange(is_open_, true) ? ", " : opening_;
    json += R"({"type": ")" + finding.type + R"(", "start": )" + std::to_string(finding.start) +
            R"(, "end": )" + std::to_string(finding.end) + R"(, "score": )" + score.data();
    if (!field.empty()) json += R"(, "field": ")" + sources::escape_json(field) + '"';
    write_(json + '}');
    ++outcome_.values;
  }

  void end_line() { write_((std::exchange(is_open_, false) ? "" : opening_) + "]}\n"); }

 private:
  std::string opening_;
  const Write& write_;
  TextOutcome& outcome_;
  bool is_open_ = false;
};

// Offsets count from the start of each value, which is named unless it is the one field asked for.
void add_in_fields(const sources::Piece& piece, const std::vector<pii::Finding>& findings,
                   const std::vector<std::string>& fields, const pii::Policy& policy,
                   LineWriter& lines) {
  CodePointOffsets offsets(piece.passage.text);
  CodePointOffsets origins(piece.passage.text);
  for (const auto& [hit, identity] : findings) {
    const sources::Value& value = piece.value_at(hit.place.begin);
    const std::size_t origin = origins(value.text.begin);
    lines.add({policy[hit.type].type, offsets(hit.place.begin) - origin,
               offsets(hit.place.end) - origin, hit.score},
              fields.size() == 1 && value.field == fields.front() ? "" : value.field);
  }
}

}  // namespace

void MissingFields::report(const sources::TextFile& file, TextOutcome& outcome) const {
  if (count_ == 0 || file.fields.empty()) return;
  outcome.warnings.push_back(concat(count_, count_ == 1 ? " record has" : " records have",
                                    " no text in the fields asked for"));
}

void write_findings(const sources::TextFile& file, TextSearch search, const pii::Policy& policy,
                    bool names_file, const Write& write, TextOutcome& outcome) {
  LineWriter lines(names_file, write, outcome);
  FileOffsets offsets(policy, FileOffsets::Mark::skipped);
  MissingFields missing;
  const auto report = [&](const sources::Piece& piece, const std::vector<pii::Finding>& findings) {
    if (file.fields.empty()) {
      for (const Finding& finding : offsets.place(piece, findings)) lines.add(finding);
    } else {
      add_in_fields(piece, findings, file.fields, policy, lines);
    }
    missing.note(piece);
    if (piece.ends_record) lines.end_line();
  };
  if (file.format == TextFormat::json_lines || !file.fields.empty()) {
    search.judge_records(file, report);
  } else {
    search.settle(file, search.search(file), report);
    lines.end_line();
  }
  missing.report(file, outcome);
}

}  // namespace hushpage
