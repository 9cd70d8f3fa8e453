#include "sources/pages/page_redaction.h"

#include <set>

#include "base/in_order.h"
#include "base/observe.h"
#include "base/platform.h"
#include "formats/write_document.h"
#include "layout/page_joiner.h"
#include "pdf/write/writer.h"
#include "sandbox/scope.h"
#include "sources/pages/kept_text.h"
#include "sources/pages/new_pages.h"
#include "sources/pages/page_structure.h"
#include "sources/pages/page_writer.h"
#include "sources/pages/pictures.h"
#include "sources/pages/terms.h"
#include "sources/pages/verify_pages.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

constexpr const char* kPlaceholderLabel = "placeholder";
constexpr const char* kScanned = "it is a scan";

std::set<Format> formats_of(const PageOptions& options) {
  return {options.formats.begin(), options.formats.end()};
}

struct PageFindings {
  std::vector<Finding> accepted, rejected;
  std::vector<Removal> removals;  // For the accepted.
};

struct DrawnPage {
  PageRecord record;
  PageImage image;
  bool has_failed_now = false;  // It could be read, but not drawn again.
  Cover cover;
  pdf::NewPage pdf;
  bool is_rebuilt = false;
  std::string why_a_picture;  // If it was to be rebuilt.
};

class PageRedaction {
 public:
  explicit PageRedaction(const PageJob& job)
      : job_(job),
        options_(job.options),
        policy_(job.context.policy),
        source_(sources::open_pages(job.input, options_.password)),
        document_{job.edits.document_name, {}, options_.page_break, options_.chunk_limit},
        verifier_(policy_, job.context.threads, job.context.observer) {
    if (!options_.writes_pages) return;
    const AtomicFile& file = job.results[0]->file();
    if (const std::optional<ImageKind> kind = image_kind_of(job.input.view())) {
      images_ = image_writer(*kind, file);
    } else {
      pdf_.emplace([&file](std::string_view bytes) { file.append(bytes); }, options_.is_archival);
      roles_.emplace(job.pages);
    }
  }

  Removal removal_of(const Finding& finding) const {
    Removal removal{&finding, job_.edits.replacement_for(finding)};
    // What a mask leaves is meant to be read.
    const bool is_masked = policy_[finding.type].action == pii::Operator::mask;
    std::string label = is_masked ? kPlaceholderLabel : "";
    for (const auto& [name, text] : options_.bar_labels) {
      if (name == "all" || policy_.find_type(name) == finding.type) label = text;
    }
    const std::string& replacement = removal.replacement;
    const bool has_brackets = replacement.starts_with('[') && replacement.ends_with(']');
    removal.label = label != kPlaceholderLabel ? label
                    : has_brackets             ? replacement.substr(1, replacement.size() - 2)
                                               : replacement;
    // A made-up value would pass for the true one.
    const pii::Treatment& treatment = policy_[finding.type];
    removal.spoken = replacement.empty() || treatment.makes_up()
                         ? "[" + upper_case(treatment.type) + "]"
                         : replacement;
    return removal;
  }

  // For any thread.
  DrawnPage prepare(std::size_t index, const PageFindings& findings) const {
    DrawnPage page = draw(index);
    const std::span<const Removal> removals = removals_on(page, findings);
    page.cover = cover_of(page.record, removals);
    if (!page.image.pixels.bytes.empty()) burn(page.cover.bars, page.image);
    if (!pdf_) return page;
    PageRecord record = page.record;
    roles_->apply(record.page);
    const CoveredPage covered{record, removals, page.cover, page.image};
    const bool is_wanted = options_.keeps_text || policy_.keeps_text();
    if (is_wanted && record.page.report.status != PageStatus::failed) {
      page.why_a_picture = rebuild(covered, findings, page.pdf);
      page.is_rebuilt = page.why_a_picture.empty();
    }
    if (!page.is_rebuilt) page.pdf = picture_page(covered);
    if (!has_pictures()) page.image.pixels = {};
    return page;
  }

  void add_page(const DrawnPage& page, const PageFindings& findings) {
    const std::span<const Removal> removals = removals_on(page, findings);
    if (job_.edits.on_removal) report(removals, page.cover);
    if (!options_.formats.empty()) {
      Page clean = clean_page(page.record, page.cover, removals);
      if (has_pictures())
        attach_pictures(clean, page.image.pixels, {.pictures = PictureMode::embedded});
      joiner_.add(std::move(clean));
    }
    verifier_.expect(page.record, removals, page.cover, findings.rejected, page.is_rebuilt);
    if (pdf_) pdf_->add(page.pdf);
    if (images_) images_->add(page.image);
  }

  void finish() {
    source_.reset();
    joiner_.finish();
    auto result = job_.results.begin();
    if (options_.writes_pages) {
      if (pdf_) pdf_->finish();
      images_.reset();
      verifier_.verify_pages((*result++)->file().read_back(), job_.input, options_.password,
                             options_.dpi);
    }
    for (const Format format : formats_of(options_)) {
      const std::string content = write_document(document_, format);
      (*result)->write(content);
      const sources::Input saved = (*result++)->read_back();
      if (saved.read(0, saved.size) != content)
        sources::reject("it does not read as it was written");
      verifier_.verify_document(content);
    }
  }

 private:
  static std::span<const Removal> removals_on(const DrawnPage& page, const PageFindings& findings) {
    return page.has_failed_now ? std::span<const Removal>() : findings.removals;
  }

  // Gives why the page cannot be rebuilt, or nothing. It is tried as a file of its own first, so
  // that a page that fails costs only itself.
  std::string rebuild(const CoveredPage& page, const PageFindings& findings,
                      pdf::NewPage& result) const try {
    std::vector<Quad> bars;
    for (const Bar& bar : page.cover.bars) bars.push_back(bar.outline);
    VectorPage parts = source_->rebuild(page.record.page.report.number - 1, bars, options_.dpi);
    if (parts.glyphs.empty() && parts.shapes.empty() && !parts.patches.empty()) return kScanned;
    result = rebuilt_page(page, std::move(parts));
    PageVerifier trial(policy_, 1, job_.context.observer);
    trial.expect(page.record, page.removals, page.cover, findings.rejected, true);
    const std::string fault = trial.fault_of(Bytes(pdf::pdf_of(result)), *source_, options_.dpi);
    return fault.empty() ? "" : "as text it " + fault;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    return error.what();
  }

  DrawnPage draw(std::size_t index) const {
    DrawnPage drawn{job_.pages.at(index)};
    if (!options_.writes_pages && !has_pictures()) return drawn;
    // A page that was never drawn has no size, so its blank takes a neighbour's.
    if (Page& page = drawn.record.page; page.width < 1 && job_.pages.size() > 1) {
      const PageRecord neighbour = job_.pages.at(index > 0 ? index - 1 : 1);
      page.width = neighbour.page.width;
      page.height = neighbour.page.height;
    }
    try {
      drawn.image = draw_again(*source_, drawn.record, options_.dpi);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::input) throw;
      const Page& page = drawn.record.page;
      drawn = {{{{page.report.number, PageStatus::failed, error.what()}, page.width, page.height}},
               {},
               true};
      drawn.image = draw_again(*source_, drawn.record, options_.dpi);
    }
    return drawn;
  }

  bool has_pictures() const {
    return !options_.formats.empty() && options_.pictures == PictureMode::embedded;
  }

  void report(std::span<const Removal> removals, const Cover& cover) const {
    std::vector<sources::Edits::Place> places(removals.size());
    for (const Bar& bar : cover.bars) places[bar.removal].bars.push_back(bounds_of(bar.outline));
    for (std::size_t i = 0; i < removals.size(); ++i)
      job_.edits.on_removal(*removals[i].finding, places[i]);
  }

  const PageJob& job_;
  const PageOptions& options_;
  const pii::Policy& policy_;
  std::unique_ptr<PageSource> source_;
  std::unique_ptr<ImageWriter> images_;
  std::optional<pdf::Writer> pdf_;
  std::optional<BlockRoles> roles_;
  Document document_;
  layout::PageJoiner joiner_{[this](Page page) { document_.pages.push_back(std::move(page)); }};
  PageVerifier verifier_;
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

std::vector<std::string> redacted_extensions(const sources::File& file,
                                             const PageOptions& options) {
  constexpr std::size_t kSignatureBytes = 16;
  std::vector<std::string> extensions;
  if (options.writes_pages)
    extensions.push_back(
        extension_for(image_kind_of(file.input.read(0, kSignatureBytes)), file.name));
  for (const Format format : formats_of(options)) extensions.emplace_back(extension_of(format));
  return extensions;
}

void note_incomplete(const PageReport& page, sources::Coverage& coverage) {
  std::vector<PageReport>& pages = coverage.incomplete_pages;
  std::erase_if(pages, [&](const PageReport& other) { return other.number == page.number; });
  pages.insert(std::ranges::upper_bound(pages, page.number, {}, &PageReport::number), page);
  coverage.flags.push_back({FlagReason::incomplete_page, page.number});
}

void redact_pages(const PageJob& job, FileFindings findings, sources::Coverage& coverage) {
  const Observer& observer = job.context.observer;
  const std::size_t count = job.pages.size();
  std::ranges::move(find_terms(findings.terms, job.pages, job.context.policy, observer),
                    std::back_inserter(findings.findings));
  std::vector<PageFindings> by_page(count);
  for (Finding& finding : findings.findings) {
    PageFindings& page = by_page[finding.page - 1];
    ++(finding.is_accepted ? coverage.values : coverage.rejected);
    (finding.is_accepted ? page.accepted : page.rejected).push_back(std::move(finding));
  }
  PageRedaction redaction(job);
  for (PageFindings& page : by_page) {
    for (const Finding& finding : page.accepted)
      page.removals.push_back(redaction.removal_of(finding));
  }
  std::optional<InOrder<DrawnPage>> pages(
      std::in_place, count, job.context.threads, observer,
      [&, workers = sandbox::Scope::job()](std::size_t i, const Observer& watcher) {
        const sandbox::Scope time(workers, watcher);
        return redaction.prepare(i, by_page[i]);
      });
  for (std::size_t i = 0; i < count; ++i) {
    announce(observer, {Stage::render, i, count});
    const DrawnPage page = pages->next();
    if (page.has_failed_now) {
      note_incomplete(page.record.page.report, coverage);
      by_page[i] = {};
    }
    if (const std::string& why = page.why_a_picture; !why.empty()) {
      coverage.picture_pages.emplace_back(page.record.page.report.number, why);
      if (why != kScanned)
        coverage.warnings.push_back(concat("page ", i + 1, " is written as a picture: ", why));
    }
    redaction.add_page(page, by_page[i]);
    by_page[i] = {};
    job.input.release_pages();
    if ((i + 1) % kPagesPerTrim == 0) trim_heap();
  }
  pages.reset();  // Verifying needs its threads.
  redaction.finish();
}

}  // namespace hushpage::pages
