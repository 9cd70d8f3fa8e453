#include "jobs/page_redaction.h"

#include <set>

#include "base/observe.h"
#include "base/platform.h"
#include "catalog/pictures.h"
#include "jobs/batch_plan.h"
#include "jobs/write_document.h"
#include "redaction/verify_pages.h"
#include "sources/pages/kept_text.h"
#include "sources/pages/page_writer.h"
#include "sources/pages/terms.h"

namespace hushpage {
namespace {

using pages::PageFinding;
using pages::PageRecord;
using pages::Removal;

constexpr const char* kPlaceholderLabel = "placeholder";

std::set<Format> formats_of(const PageOptions& options) {
  return {options.formats.begin(), options.formats.end()};
}

class PageRedaction {
 public:
  PageRedaction(const PageJob& job, const Bytes& input, const SearchedFile& searched,
                std::span<const TextRun::Output> results, TextOutcome& outcome)
      : job_(job),
        input_(input),
        searched_(searched),
        outcome_(outcome),
        kind_(image_kind_of(input.view())),
        file_(job.options.writes_pages ? results[0].file.get() : nullptr),
        documents_(results.subspan(job.options.writes_pages ? 1 : 0)),
        by_page_(searched.pages.size()),
        rejected_(searched.pages.size()),
        log_{.flags = searched.findings.flags},
        document_{job.document_name},
        verifier_(job.policy, job.observer) {
    for (const PageFinding& finding : searched.findings.findings) {
      (finding.is_accepted ? by_page_ : rejected_)[finding.page - 1].push_back(finding);
      log_.rejected += finding.is_accepted ? 0 : 1;
    }
    for (PageFinding& finding :
         find_terms(searched.findings.terms, searched.pages, job.policy, job.observer))
      by_page_[finding.page - 1].push_back(std::move(finding));
  }

  RedactionLog run() && {
    if (sha256_of(input_) != searched_.findings.sha256)
      fail(ErrorCode::input, "it changed while it was being read");
    source_ = open_pages(input_, job_.options.password, "");
    outcome_.pages = source_->page_count();
    if (searched_.pages.size() != static_cast<std::size_t>(outcome_.pages))
      fail(ErrorCode::usage, "its findings do not list each of its pages");
    if (file_ != nullptr) writer_ = pages::page_writer(kind_, *file_);
    for (std::size_t i = 0; i < searched_.pages.size(); ++i) {
      announce(job_.observer, {Stage::render, i, searched_.pages.size()});
      redact_page(searched_.pages.at(i), std::exchange(by_page_[i], {}));
      input_.release_pages();
      if ((i + 1) % kPagesPerTrim == 0) trim_heap();
    }
    source_.reset();
    if (writer_) {
      std::exchange(writer_, nullptr)->finish();
      verifier_.verify_pages(file_->read_back(), input_, job_.options.password, job_.options.dpi);
    }
    write_documents();
    outcome_.is_verified = !outcome_.skipped;
    return std::move(log_);
  }

 private:
  Removal removal_of(const PageFinding& finding) const {
    const pii::TypeId type = job_.policy.type_or_personal(finding.type);
    Removal removal{&finding,
                    job_.replacer.replacement_for({{{}, type}, finding.identity}, finding.text)};
    // What a mask leaves is meant to be read.
    const bool is_masked = job_.policy[type].action == pii::Operator::mask;
    std::string label = is_masked ? kPlaceholderLabel : "";
    for (const auto& [name, text] : job_.options.bar_labels) {
      if (name == "all" || job_.policy.find_type(name) == type) label = text;
    }
    const std::string& replacement = removal.replacement;
    const bool has_brackets = replacement.starts_with('[') && replacement.ends_with(']');
    removal.label = label != kPlaceholderLabel ? label
                    : has_brackets             ? replacement.substr(1, replacement.size() - 2)
                                               : replacement;
    return removal;
  }

  void log(const PageReport& page, std::span<const Removal> removals, const pages::Cover& cover) {
    const std::size_t first = log_.removed.size();
    for (const Removal& removal : removals) {
      const PageFinding& finding = *removal.finding;
      const pii::TypeId type = job_.policy.type_or_personal(finding.type);
      log_.removed.push_back({page.number, job_.policy[type].type, finding.rule});
    }
    for (const pages::Bar& bar : cover.bars)
      log_.removed[first + bar.removal].bars.push_back(bounds_of(bar.outline));
    outcome_.values += removals.size();
    if (!is_incomplete(page)) return;
    outcome_.incomplete_pages.push_back(page);
    log_.flags.push_back({"incomplete_page", page.number});
  }

  void redact_page(const PageRecord& record, const std::vector<PageFinding>& findings) {
    std::vector<Removal> removals;
    removals.reserve(findings.size());
    for (const PageFinding& finding : findings) removals.push_back(removal_of(finding));
    const pages::Cover cover = cover_of(record, removals);
    log(record.page.report, removals, cover);

    const bool has_document = std::ranges::any_of(documents_, &TextRun::Output::is_wanted);
    const bool has_pictures = has_document && job_.options.pictures == PictureMode::embedded;
    PageImage image = writer_ || has_pictures
                          ? draw_redacted(*source_, record, cover.bars, job_.options.dpi)
                          : PageImage();
    if (has_document) {
      document_.pages.push_back(clean_page(record, cover, removals));
      if (has_pictures)
        attach_pictures(document_.pages.back(), image.pixels, {.pictures = PictureMode::embedded});
    }
    verifier_.expect(record, removals, cover, rejected_[record.page.report.number - 1]);
    if (writer_) writer_->add(std::move(image), kept_words(record, cover));
  }

  void write_documents() const {
    auto result = documents_.begin();
    for (const Format format : formats_of(job_.options)) {
      if (result->is_wanted) {
        const std::string content = write_document(document_, format);
        verifier_.verify_document(content);
        result->write(content);
        if (result->file && result->file->read_back().view() != content)
          redaction::reject("it does not read as it was written");
      }
      ++result;
    }
  }

  const PageJob& job_;
  const Bytes& input_;
  const SearchedFile& searched_;
  TextOutcome& outcome_;
  std::optional<ImageKind> kind_;
  const AtomicFile* file_;
  std::span<const TextRun::Output> documents_;
  std::vector<std::vector<PageFinding>> by_page_, rejected_;
  std::unique_ptr<PageSource> source_;
  std::unique_ptr<pages::PageWriter> writer_;

  RedactionLog log_;
  Document document_;
  redaction::PageVerifier verifier_;
};

}  // namespace

void check_page_options(const PageOptions& options, const pii::Policy& policy) {
  if (!options.writes_pages && options.formats.empty())
    fail(ErrorCode::usage, "redacting needs a format to write");
  if (options.pictures == PictureMode::referenced)
    fail(ErrorCode::usage, "a redacted document's pictures are placeholders, or embedded");
  if (options.dpi < 72 || options.dpi > 600) fail(ErrorCode::usage, "--dpi must be from 72 to 600");
  for (const auto& [type, text] : options.bar_labels) {
    if (type != "all" && policy.find_type(type) == pii::TypeId::none)
      fail(ErrorCode::usage, "a bar's label is for the unknown type \"", type, '"');
    if (std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; }))
      fail(ErrorCode::usage, "a bar's label can have only ASCII letters, digits and punctuation");
  }
}

std::vector<std::string> result_extensions(const PageOptions& options, std::string_view head,
                                           const std::filesystem::path& input) {
  std::vector<std::string> extensions;
  if (options.writes_pages) extensions.push_back(pages::extension_for(image_kind_of(head), input));
  for (const Format format : formats_of(options)) extensions.emplace_back(extension_of(format));
  return extensions;
}

RedactionLog redact_pages(const PageJob& job, const Bytes& input, const SearchedFile& searched,
                          std::span<const TextRun::Output> results, TextOutcome& outcome) {
  return PageRedaction(job, input, searched, results, outcome).run();
}

}  // namespace hushpage
