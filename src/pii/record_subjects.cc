#include "pii/record_subjects.h"

#include <algorithm>

#include "pii/records.h"
#include "pii/sensitive_words.h"

namespace hushpage::pii {
namespace {

// "2,750.00" or "55,00", but not "01.02.24".
bool has_cents(const Tokens& tokens, Stretch value) {
  const std::size_t mark = value.end - 2;
  return value.end >= value.first + 3 && tokens[value.first].is_number() &&
         tokens[mark].is_one_of(".,") && tokens[mark + 1].is_number() &&
         tokens[mark + 1].size() == 2 && (mark == value.first + 1 || tokens[mark - 1].size() == 3);
}

class RecordJudge {
 public:
  RecordJudge(const Tokens& tokens, const Policy& policy, PassageFindings& findings)
      : tokens_(tokens), policy_(policy), findings_(findings) {}

  void add_row(const Record& row) {
    const Cell* subject = subject_of(row);
    // A name may be given once for several rows, whose first cells are then empty.
    const bool goes_on =
        above_ != nullptr && subject == nullptr && row.cells[0].column > above_->column &&
        std::ranges::any_of(row.cells,
                            [&](const Cell& cell) { return columns_.contains(cell.column); });
    if (!goes_on) above_ = subject;
    if (above_ == nullptr) return;
    if (!columns_.contains(above_->column)) columns_.clear();
    for (const Cell& cell : row.cells) {
      columns_.insert(cell.column);
      if (row.cells.size() > 1) in_rows_.insert(cell.words.first);
    }
    judge(row, person_in(*above_), !goes_on);
  }

  // After all rows.
  void add_upright(Record record) {
    std::erase_if(record.cells,
                  [&](const Cell& cell) { return in_rows_.contains(cell.words.first); });
    const Cell* subject = subject_of(record);
    const bool tells_pay = std::ranges::any_of(
        record.cells, [&](const Cell& cell) { return labels_[cell.label].type == pay_; });
    if (subject != nullptr) {
      judge(record, person_in(*subject), false);
      if (!findings_.has_several_people()) sole_subject_ = &person_in(*subject);
    } else if (tells_pay && sole_subject_ != nullptr) {
      // A payslip has its name in one place, and its amounts in another.
      for (const Cell& cell : record.cells) add_own_cell(cell, record.kind, *sole_subject_);
    }
    for (const Cell& cell : record.cells) {
      const Stretch value = tokens_.trimmed(cell.words);
      if (value.empty()) continue;
      const TypeId type = labels_[cell.label].type;
      // A table's header may start with "Salary" too.
      const bool is_labelled = record.kind == Record::Kind::lines || subject != nullptr ||
                               (type == pay_ && tokens_[value.first].is_number());
      if (type != TypeId::none && is_labelled && findings_.people_in(value).empty()) {
        facts_.labels.insert(cell.label_words.first);
        facts_.sensitive_values.emplace_back(value, type);
      } else if (tells_pay && has_cents(tokens_, value)) {
        facts_.sensitive_values.emplace_back(value, pay_);
      }
    }
  }

  RecordFacts finish() && { return std::move(facts_); }

 private:
  using Cell = Record::Cell;

  // A party is somebody whom a record may be about, as a manager or a witness is not.
  bool names_a_party(const Cell& cell) {
    return findings_.is_name(cell.words) && !labels_[cell.label].is_of_another;
  }
  const Finding& person_in(const Cell& cell) const { return *findings_.people_in(cell.words)[0]; }

  // The first party, unless that is half a kept name, which may go with another's half. A name
  // under a header is its row's subject, and not its column's.
  const Cell* subject_of(const Record& record) {
    const Cell* subject = nullptr;
    for (const Cell& cell : record.cells) {
      if (!names_a_party(cell) || (record.kind != Record::Kind::row && cell.column != 0)) continue;
      if (subject == nullptr || (person_in(*subject).is_kept && !person_in(cell).is_kept &&
                                 is_half(*subject) && is_half(cell)))
        subject = &cell;
    }
    return subject;
  }
  bool is_half(const Cell& cell) const { return !read_name(tokens_, cell.words).is_full; }

  // After a colon, any prose may follow.
  void add_own_cell(const Cell& cell, Record::Kind kind, const Finding& subject) {
    if (kind != Record::Kind::lines || labels_[cell.label].type != TypeId::none ||
        has_cents(tokens_, tokens_.trimmed(cell.words)))
      facts_.own_cells[cell.words.first] = {cell.words, &subject};
  }

  // `owns_values` if its numbers and addresses are surely the subject's, and may stay with them.
  void judge(const Record& record, const Finding& subject, bool owns_values) {
    const bool is_row = record.kind == Record::Kind::row;
    const auto names_a_kept_party = [&](const Cell& cell) {
      return names_a_party(cell) && person_in(cell).is_kept;
    };
    const bool goes_whole = !policy_.keeps(row_type_) && record.kind != Record::Kind::lines &&
                            !subject.is_kept &&
                            std::ranges::none_of(record.cells, names_a_kept_party);
    bool is_own = true;
    for (const Cell& cell : record.cells) {
      const PassageFindings::People people = findings_.people_in(cell.words);
      // A cell that names somebody else may have that person's number too, and so may the lines
      // below it.
      is_own = (is_own || is_row) && !labels_[cell.label].is_of_another && are_all(people, subject);
      if (is_own) add_own_cell(cell, record.kind, subject);
      for (Finding& finding : findings_.within(cell.words)) {
        if (!is_own || !owns_values || finding.claim.type == TypeId::person ||
            finding.claim.basis >= Basis::user)
          continue;
        finding.about = subject.identity;
        finding.is_kept = finding.is_kept || subject.is_kept;
      }
      if (goes_whole && std::ranges::none_of(people, &Finding::is_kept))
        add_rest_of_cell(cell.words, subject, is_own || is_row);
    }
  }

  // Around its findings, which must still go if a reviewer keeps the row.
  void add_rest_of_cell(Stretch cell, const Finding& subject, bool is_surely_theirs) {
    tokens_.for_each_part(
        cell,
        [&](std::size_t i) {
          return findings_.within({i, i + 1}).empty() != findings_.within({i - 1, i}).empty();
        },
        [&](Stretch part) {
          part = tokens_.trimmed(part);
          if (part.empty() || !findings_.is_free(part)) return;
          Finding& finding = findings_.add(part, row_type_);
          finding.identity = subject.identity + ':' + finding.identity;
          if (is_surely_theirs) finding.about = subject.identity;
        });
  }

  const Tokens& tokens_;
  const Policy& policy_;
  PassageFindings& findings_;
  const TypeId row_type_ = policy_.find_type("row");
  const TypeId pay_ = SensitiveWords::built_in().pay();
  SensitiveWords::Labels labels_;
  const Cell* above_ = nullptr;            // The subject of the last row.
  std::set<std::uint32_t> columns_;        // Of that row's table.
  std::set<std::size_t> in_rows_;          // The first tokens of cells that a row has taken.
  const Finding* sole_subject_ = nullptr;  // Of an earlier form, if the passage names nobody else.
  RecordFacts facts_;
};

}  // namespace

RecordFacts judge_records(const Passage& passage, const Tokens& tokens, const Policy& policy,
                          PassageFindings& findings) {
  const std::vector<Record> records =
      records_of(passage, tokens, [&](Stretch words) { return findings.is_name(words); });
  RecordJudge judge(tokens, policy, findings);
  for (const Record& record : records)
    record.kind == Record::Kind::row ? judge.add_row(record) : judge.add_upright(record);
  return std::move(judge).finish();
}

}  // namespace hushpage::pii
