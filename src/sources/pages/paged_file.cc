#include "sources/pages/paged_file.h"

#include <map>
#include <set>

#include "base/limits.h"
#include "base/observe.h"
#include "base/platform.h"
#include "layout/composition.h"
#include "sources/pages/anchors.h"
#include "sources/pages/findings_file.h"
#include "sources/pages/page_flags.h"
#include "sources/pages/page_parts.h"
#include "sources/pages/page_redaction.h"

namespace hushpage::pages {
namespace {

using sources::Coverage;

std::string on_one_line(std::string_view value) {
  std::string line;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (static_cast<unsigned char>(value[i]) > ' ') {
      line += value[i];
    } else if (value[i] != ' ' && layout::is_split_by_hyphen(line, value.substr(i + 1))) {
      line.pop_back();
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

// One reading may have a kept person's whole name, and another only a doubtful part of it. Or one
// has her illness in its row, and another has it alone.
void drop_parts_of_kept(std::vector<Finding>& all) {
  std::set<std::pair<std::size_t, pii::TypeId>> kept_words;
  for (const Finding& finding : all) {
    if (finding.is_accepted || (finding.type != pii::TypeId::person && finding.about.empty()))
      continue;
    for (const std::size_t id : finding.words) kept_words.emplace(id, finding.type);
  }
  std::erase_if(all, [&](const Finding& finding) {
    const bool is_doubtful = finding.type == pii::TypeId::person
                                 ? finding.flag == FlagReason::shared_name
                                 : finding.rule == sources::Rule::guess && finding.about.empty() &&
                                       !finding.words.empty();
    return is_doubtful && std::ranges::all_of(finding.words, [&](std::size_t id) {
             return kept_words.contains({id, finding.type});
           });
  });
}

// A page is read in several ways, and a word goes with the first finding that has it. It is kept
// only if no reading removes it.
std::vector<Finding> without_overlaps(std::vector<Finding> all) {
  drop_parts_of_kept(all);
  std::ranges::stable_partition(all, &Finding::is_accepted);
  std::vector<Finding> findings;
  std::map<std::size_t, std::size_t> owners;
  for (Finding& finding : all) {
    std::size_t owner = findings.size();
    std::vector<std::size_t> fresh;
    for (const std::size_t word : std::exchange(finding.words, {})) {
      const auto known = owners.find(word);
      if (known == owners.end()) {
        fresh.push_back(word);
      } else if (findings[known->second].type == finding.type && finding.regions.empty() &&
                 finding.is_accepted) {
        owner = known->second;
      }
    }
    if (fresh.empty() && finding.regions.empty()) continue;
    if (owner == findings.size()) findings.push_back(std::move(finding));
    for (const std::size_t word : fresh) {
      if (owners.emplace(word, owner).second) findings[owner].words.push_back(word);
    }
  }
  return findings;
}

// Gathers the findings of a file's parts, page by page, and hands them on when it has them all.
class FindingsByPage final : public sources::Writer {
 public:
  // `known` holds what needed no search: barcodes, unread writing, or a reviewer's findings.
  FindingsByPage(FileFindings known, std::function<Coverage(FileFindings)> use)
      : file_(std::move(known)), use_(std::move(use)) {}

  void add(const sources::Part& any_part, sources::Decision decision) override {
    const auto& part = static_cast<const PagePart&>(any_part);
    const bool is_flagged = !file_.flags.empty() && file_.flags.back().page == part.page &&
                            file_.flags.back().reason == FlagReason::language;
    if (decision.keeps_unknown_language && !is_flagged)
      file_.flags.push_back({FlagReason::language, part.page});
    std::ranges::move(decision.kept, std::back_inserter(decision.findings));
    for (Finding& finding : decision.findings) {
      finding.page = part.page;
      finding.text = on_one_line(finding.text);
      finding.words = part.text.words_in(finding.place);
      found_[part.page].push_back(std::move(finding));
    }
  }

  Coverage finish() override {
    // A reviewer's findings stay as they are, overlaps included.
    if (found_.empty()) return use_(std::move(file_));
    for (Finding& known : std::exchange(file_.findings, {}))
      found_[known.page].push_back(std::move(known));
    for (auto& [page, findings] : found_)
      std::ranges::move(without_overlaps(std::move(findings)), std::back_inserter(file_.findings));
    return use_(std::move(file_));
  }

 private:
  FileFindings file_;
  std::function<Coverage(FileFindings)> use_;
  std::map<int, std::vector<Finding>> found_;
};

class PagedFile final : public sources::Source {
 public:
  PagedFile(sources::File file, sources::Context& context)
      : file_(std::move(file)),
        context_(context),
        pages_(context.scratch),
        parts_(context.scratch) {
    const auto source = sources::open_pages(file_.input.whole(), context.pages.password);
    coverage_.pages = source->page_count();
    for (const Attachment& attachment : source->attachments()) {
      if (file_.lists_attachments) break;
      coverage_.warnings.push_back(concat("its attachment \"", attachment.name, "\" is left out"));
      coverage_.flags.push_back({FlagReason::dropped_attachment});
    }
  }

  void load(const sources::Reviewed& reviewed) override {
    known_.sha256 = file_.input.sha256();
    file_.is_reviewed() ? load_review(reviewed) : read_pages();
  }

  int page_count() const override { return coverage_.pages; }
  std::vector<sources::Withheld> withheld() const override { return known_.withheld; }

  std::unique_ptr<sources::PartReader> parts() const override { return parts_.reader(); }

  std::unique_ptr<sources::Writer> list(sources::Result& result,
                                        bool is_one_of_many) const override {
    return std::make_unique<FindingsByPage>(known_, [=, this, &result](const FileFindings& found) {
      write_findings_file(file_.name, found, pages_, context_.policy, is_one_of_many,
                          [&](std::string_view bytes) { result.write(bytes); });
      Coverage coverage = coverage_with(found);
      coverage.values = std::ranges::count(found.findings, true, &Finding::is_accepted);
      return coverage;
    });
  }

  std::unique_ptr<sources::Writer> redact(std::span<sources::Result* const> results,
                                          const sources::Edits& edits) const override {
    return std::make_unique<FindingsByPage>(known_, [=, this, &edits](FileFindings found) {
      if (file_.input.sha256() != known_.sha256) sources::refuse_changed_file();
      Coverage coverage = coverage_with(found);
      PageOptions options = context_.pages;
      if (file_.is_nested) options.formats.clear();
      options.writes_pages = options.writes_pages || file_.is_nested;
      redact_pages({file_.input.whole(), pages_, context_, options, edits, results},
                   std::move(found), coverage);
      return coverage;
    });
  }

  std::unique_ptr<sources::Parts> reopen(sources::Input) const override { return nullptr; }

 private:
  struct ReadTexts {
    PageTexts texts;
    std::vector<std::size_t> doubtful_words;  // In order.
  };

  Coverage coverage_with(const FileFindings& found) const {
    Coverage coverage = coverage_;
    coverage.flags.insert(coverage.flags.end(), found.flags.begin(), found.flags.end());
    for (const Finding& finding : found.findings) {
      if (finding.flag) coverage.flags.push_back({*finding.flag, finding.page});
    }
    return coverage;
  }

  // Writing that nobody could read is covered and flagged, and leaves its page complete.
  void note_status(const PageReport& page) {
    if (page.status == PageStatus::complete || page.status == PageStatus::unread) return;
    note_incomplete(page, coverage_);
  }

  ReadTexts store(ReadPage read, PageTextReader& reader) {
    note_status(read.page.report);
    if (read.page.report.status == PageStatus::failed) {
      pages_.add({{read.page.report, read.page.width, read.page.height}});
      return {};
    }
    const evidence::Evidence& evidence = read.evidence;
    // A page that was not checked may say more than the model has read.
    if (!evidence.ocr_problem.empty()) fail(ErrorCode::model, evidence.ocr_problem);
    if (!evidence.ocr_engine.empty()) coverage_.ocr_engines.insert(evidence.ocr_engine);
    const PageRecord record = anchor_page(std::move(read.page), evidence);
    ReadTexts result{reader.texts_of(record, evidence)};
    PageFlags flags = flags_of(record, evidence, read.barcodes, read.faces,
                               result.texts.form_fields, context_.policy);
    std::ranges::move(without_overlaps(std::move(flags.findings)),
                      std::back_inserter(known_.findings));
    std::ranges::move(flags.flags, std::back_inserter(known_.flags));
    pages_.add(record);
    for (std::size_t id = 0; id < evidence.words.size(); ++id) {
      if (!evidence.words[id].is_sound() && !is_ascii_lower(evidence.words[id].text[0]))
        result.doubtful_words.push_back(id);
    }
    return result;
  }

  void read_pages() {
    const Bytes bytes = file_.input.whole();
    const auto source = sources::open_pages(bytes, context_.pages.password);
    const int count = coverage_.pages;
    const auto report_done = [&](int pages) {
      notify(context_.observer, {Stage::page_done, static_cast<std::uint64_t>(pages),
                                 static_cast<std::uint64_t>(count)});
    };
    report_done(0);
    PageTextReader reader;
    Passage before;
    std::optional<ReadTexts> waiting;  // For the start of the page after it.
    int number = 0;
    const auto add_waiting = [&](const Passage& after) {
      parts_.add(++number, with_neighbours(waiting->texts.body, before, after),
                 waiting->doubtful_words);
      for (PageText& view : waiting->texts.views)
        parts_.add(number, std::move(view), waiting->doubtful_words);
      before = std::move(waiting->texts.body.passage);
      bytes.release_pages();
      if (number % kPagesPerTrim == 0) trim_heap();
      report_done(number);
    };
    context_.read_pages(*source, [&](ReadPage read) {
      ReadTexts next = store(std::move(read), reader);
      if (waiting) add_waiting(next.texts.body.passage);
      waiting = std::move(next);
    });
    add_waiting({});
    const std::vector<PageReport>& incomplete = coverage_.incomplete_pages;
    if (std::ranges::count(incomplete, PageStatus::failed, &PageReport::status) == count)
      fail(ErrorCode::input, count > 1 ? "page 1: " : "", incomplete[0].problem);
  }

  void load_review(const sources::Reviewed& reviewed) {
    use_findings_of(file_, [&](std::string_view json) {
      known_ = read_findings_file(json, known_.sha256, context_.policy, pages_);
    });
    if (pages_.size() != static_cast<std::size_t>(coverage_.pages))
      fail(ErrorCode::usage, "its findings do not list each of its pages");
    for (std::size_t i = 0; i < pages_.size(); ++i) {
      reviewed.on_text(pages_.json(i));
      note_status(pages_.at(i).page.report);
    }
    for (const Finding& finding : known_.findings) {
      if (finding.is_accepted) reviewed.on_value(finding.text, finding.type);
    }
    for (const std::string& term : context_.terms) known_.terms.push_back({term});
    for (const Term& term : known_.terms)
      reviewed.on_value(term.text, context_.policy.type_or_personal(term.type));
  }

  sources::File file_;
  sources::Context& context_;
  PageStore pages_;
  PageParts parts_;
  FileFindings known_;
  Coverage coverage_;
};

std::unique_ptr<sources::Source> open(const sources::File& file, sources::Context& context) {
  return std::make_unique<PagedFile>(file, context);
}

}  // namespace

const sources::Adapter kAdapter = {open, redacted_extensions};

}  // namespace hushpage::pages
