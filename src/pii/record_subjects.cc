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
  RecordJudge(const Tokens& tokens, const Policy& policy, PassageFindings& findings,
              const EarlierPassages& earlier)
      : tokens_(tokens), policy_(policy), findings_(findings), earlier_(earlier) {
    if (earlier.sole_subject) facts_.sole_subject = &*earlier.sole_subject;
  }

  // "Employee" with a name beside it starts a form, though it may have been taken for a header.
  void reserve_if_form(const Record& record) {
    const Cell* subject = record.kind == Record::Kind::row ? nullptr : subject_of(record);
    if (subject != record.cells.data() || !labels_[subject->label].is_of_subject ||
        is_half(*subject))
      return;
    for (const Cell& cell : record.cells) in_forms_.insert(cell.words.first);
  }

  void add_row(const Record& row) {
    if (std::ranges::any_of(row.cells,
                            [&](const Cell& cell) { return in_forms_.contains(cell.words.first); }))
      return;
    const Cell* subject = subject_of(row);
    const bool follows = is_next_line(row);
    if (!follows) end_table();
    row_end_ = row.cells.back().words.end;
    const bool goes_on =
        follows && leaves_out_name(row) &&
        (subject == nullptr || labels_[above_->label].is_of_subject || is_half(*subject));
    if (!goes_on) {
      above_ = subject == nullptr || is_header(row, *subject) ? nullptr : subject;
      is_above_alone_ = row.cells.size() == 1;
    }
    if (above_ == nullptr) return;
    for (const Cell& cell : row.cells) {
      if (row.cells.size() > 1) in_rows_.insert(cell.words.first);
    }
    Finding* removed = judge(row, *above_, !goes_on);
    if (first_removed_ == nullptr && !labels_[above_->label].is_of_subject)
      first_removed_ = removed;
  }

  // A kept person's report may have a row for each of her teachers.
  void end_table() {
    if (first_removed_ != nullptr && earlier_.name_kept_person)
      first_removed_->flag = FlagReason::shared_record;
    first_removed_ = nullptr;
  }

  // After all rows.
  void add_upright(Record record) {
    std::erase_if(record.cells,
                  [&](const Cell& cell) { return in_rows_.contains(cell.words.first); });
    const Cell* subject = subject_of(record);
    const bool tells_pay = std::ranges::any_of(
        record.cells, [&](const Cell& cell) { return labels_[cell.label].type == pay_; });
    if (subject != nullptr) {
      if (!findings_.has_several_people()) facts_.sole_subject = &person_in(*subject);
      judge(record, *subject, false);
    } else if (tells_pay && facts_.sole_subject != nullptr) {
      // A payslip has its name in one place, and its amounts in another.
      for (const Cell& cell : record.cells) add_own_cell(cell, record.kind, *facts_.sole_subject);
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

  // A name under a header is its row's subject, and not its column's. An invoice's form is not
  // about its contact.
  bool may_be_subject(const Record& record, const Cell& cell) {
    return names_a_party(cell) &&
           (record.kind == Record::Kind::row ||
            (cell.column == 0 && (cell.is_among_names || labels_[cell.label].is_of_subject)));
  }

  // The party whose label says so, or else the first. But half a kept name may go with another's.
  const Cell* subject_of(const Record& record) {
    const Cell* subject = nullptr;
    for (const Cell& cell : record.cells) {
      if (!may_be_subject(record, cell)) continue;
      if (subject == nullptr ||
          (labels_[cell.label].is_of_subject && !labels_[subject->label].is_of_subject) ||
          (person_in(*subject).is_kept && !person_in(cell).is_kept && is_half(*subject) &&
           is_half(cell)))
        subject = &cell;
    }
    return subject;
  }

  // Of a table with a column for each person, which has no label to show that it is a header.
  bool is_header(const Record& row, const Cell& first) {
    const std::span rest(&first + 1, row.cells.data() + row.cells.size());
    return first.label.empty() && !rest.empty() &&
           std::ranges::all_of(rest, [&](const Cell& cell) { return names_a_party(cell); });
  }

  bool is_next_line(const Record& row) const {
    std::size_t row_ends = 0;
    for (std::size_t i = row_end_; i < row.cells[0].words.first; ++i) {
      if (tokens_[i].is_alphanumeric()) return false;
      row_ends += tokens_[i].kind == Kind::row_end ? 1 : 0;
    }
    return row_ends <= 1;
  }

  // A name may be given once for several rows, whose first cells are then empty or say "ditto". Or
  // it has a row to itself, above them.
  bool leaves_out_name(const Record& row) const {
    if (above_ == nullptr) return false;
    const auto filled = std::ranges::find_if(row.cells, [&](const Cell& cell) {
      const Stretch words = tokens_.trimmed(cell.words);
      return !words.empty() && tokens_.lower(words.first) != "ditto";
    });
    if (filled == row.cells.end()) return false;
    return filled->column > above_->column ||
           (is_above_alone_ && tokens_.count_digits(filled->words) > 0);
  }

  bool is_half(const Cell& cell) const { return !read_name(tokens_, cell.words).is_full; }

  // After a colon, any prose may follow.
  void add_own_cell(const Cell& cell, Record::Kind kind, const Finding& subject) {
    if (kind != Record::Kind::lines || labels_[cell.label].type != TypeId::none ||
        has_cents(tokens_, tokens_.trimmed(cell.words)))
      facts_.own_cells[cell.words.first] = {cell.words, &subject};
  }

  // `owns_values` if its numbers and addresses are surely the subject's, and may stay with them.
  // Gives the first finding that it adds, if any.
  Finding* judge(const Record& record, const Cell& name, bool owns_values) {
    const Finding& subject = person_in(name);
    const bool is_row = record.kind == Record::Kind::row;
    const bool goes_whole = !policy_.keeps(row_type_) && !subject.is_kept;
    Finding* first = nullptr;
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
        add_rest_of_cell(cell.words, subject, is_own || is_row, first);
    }
    flag_if_shared(record, name, first);
    return first;
  }

  // The reviewer is shown what went of a record in which a kept person is a party. And one that
  // stayed as hers, though it has another party and no label says that it is hers.
  void flag_if_shared(const Record& record, const Cell& name, Finding* removed) {
    const bool is_kept = person_in(name).is_kept;
    if (policy_.keeps(row_type_) || (is_kept && labels_[name.label].is_of_subject)) return;
    for (const Cell& cell : record.cells) {
      if (!names_a_party(cell) || person_in(cell).is_kept == is_kept) continue;
      Finding* shown = is_kept ? &findings_.within(cell.words).front() : removed;
      if (shown != nullptr && !shown->flag) shown->flag = FlagReason::shared_record;
      return;
    }
  }

  // Around its findings, which must still go if a reviewer keeps the row.
  void add_rest_of_cell(Stretch cell, const Finding& subject, bool is_surely_theirs,
                        Finding*& first) {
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
          if (first == nullptr) first = &finding;
        });
  }

  const Tokens& tokens_;
  const Policy& policy_;
  PassageFindings& findings_;
  const EarlierPassages& earlier_;
  const TypeId row_type_ = policy_.find_type("row");
  const TypeId pay_ = SensitiveWords::built_in().pay();
  SensitiveWords::Labels labels_;
  const Cell* above_ = nullptr;  // The subject of the last row.
  bool is_above_alone_ = false;  // It has a row to itself.
  std::size_t row_end_ = 0;      // Of the last row.
  // The first that the table has lost, of a row whose label leaves open whom it is about.
  Finding* first_removed_ = nullptr;
  std::set<std::size_t> in_forms_, in_rows_;  // The first tokens of the cells that each has taken.
  RecordFacts facts_;
};

}  // namespace

RecordFacts judge_records(const Passage& passage, const Tokens& tokens, const Policy& policy,
                          PassageFindings& findings, const EarlierPassages& earlier) {
  const std::vector<Record> records =
      records_of(passage, tokens, [&](Stretch words) { return findings.is_name(words); });
  RecordJudge judge(tokens, policy, findings, earlier);
  for (const Record& record : records) judge.reserve_if_form(record);
  for (const Record& record : records)
    record.kind == Record::Kind::row ? judge.add_row(record) : judge.add_upright(record);
  judge.end_table();
  return std::move(judge).finish();
}

}  // namespace hushpage::pii
