#include "sources/pages/page_redaction.h"

#include <set>

#include "base/in_order.h"
#include "base/limits.h"
#include "base/observe.h"
#include "base/platform.h"
#include "evidence/lettering.h"
#include "formats/write_document.h"
#include "layout/page_joiner.h"
#include "pdf/write/writer.h"
#include "sandbox/scope.h"
#include "sources/pages/kept_text.h"
#include "sources/pages/new_pages.h"
#include "sources/pages/page_structure.h"
#include "sources/pages/page_writer.h"
#include "sources/pages/pictures.h"
#include "sources/pages/reasons.h"
#include "sources/pages/slips.h"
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
  std::optional<Finding> withheld;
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
    }
    if (pdf_ || job.edits.on_page) roles_.emplace(job.pages);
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
    // What a mask leaves may be in any script, and is not worth failing for.
    if (!removal.label.empty() && !evidence::can_write(removal.label)) removal.label.clear();
    removal.reason = reason_for(finding, options_, policy_);
    // A made-up value would pass for the true one.
    const pii::Treatment& treatment = policy_[finding.type];
    removal.spoken = replacement.empty() || treatment.makes_up()
                         ? "[" + upper_case(treatment.type) + "]"
                         : replacement;
    return removal;
  }

  // For any thread.
  DrawnPage prepare(std::size_t index, const PageFindings& findings) const {
    DrawnPage page = findings.withheld ? slip_for(index, *findings.withheld) : draw(index);
    const std::span<const Removal> removals = removals_on(page, findings);
    page.cover = cover_of(page.record, removals);
    if (!page.image.pixels.bytes.empty()) paint(removals, page);
    if (!roles_) return page;
    PageRecord record = page.record;
    roles_->apply(record.page);
    const CoveredPage covered{record, removals, page.cover, page.image};
    const bool is_wanted =
        pdf_ && !findings.withheld && (options_.keeps_text || policy_.keeps_text());
    if (is_wanted && record.page.report.status != PageStatus::failed) {
      page.why_a_picture = rebuild(covered, findings, page.pdf);
      page.is_rebuilt = page.why_a_picture.empty();
    }
    if (!page.is_rebuilt) page.pdf = picture_page(covered);
    if (images_) page.pdf.points_per_unit = points_per_pixel(page.image);
    if (!has_pictures() && !images_) page.image.pixels = {};
    return page;
  }

  void add_page(const DrawnPage& page, const PageFindings& findings) {
    const std::span<const Removal> removals = removals_on(page, findings);
    if (job_.edits.on_removal && findings.withheld) job_.edits.on_removal(*findings.withheld, {});
    if (job_.edits.on_removal) report(removals, page.cover);
    if (job_.edits.on_page) job_.edits.on_page(page.pdf);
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

  static void paint(std::span<const Removal> removals, DrawnPage& page) {
    burn(page.cover.bars, page.image);
    if (std::ranges::all_of(removals, [](const Removal& one) { return one.reason.empty(); }))
      return;
    add_reasons(removals, page.image, page.cover);
    burn(page.cover.painted(), page.image);
  }

  DrawnPage slip_for(std::size_t index, const Finding& withheld) const {
    Page like = job_.pages.at(index).page;
    if (like.width < 1 || like.height < 1) like = {like.report, 612, 792};
    Slip slip =
        slip_of(like, source_->is_scalable() ? options_.dpi / 72.0 : 1,
                {concat("Page ", index + 1, " of ", job_.pages.size(), " is withheld: 1 page."),
                 reason_line(reason_for(withheld, options_, policy_))});
    return {std::move(slip.record), std::move(slip.image)};
  }

  // Gives why the page cannot be rebuilt, or nothing. It is tried as a file of its own first, so
  // that a page that fails costs only itself.
  std::string rebuild(const CoveredPage& page, const PageFindings& findings,
                      pdf::NewPage& result) const try {
    std::vector<Quad> bars;
    for (const Bar& bar : page.cover.painted()) bars.push_back(bar.outline);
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

// A run's files differ in size, so a rectangle may rightly miss a small one.
void add_covered(const PageJob& job, std::vector<Finding>& findings, sources::Coverage& coverage) {
  std::set<std::size_t> used;
  for (std::size_t i = 0; i < job.pages.size() && !job.options.covered.empty(); ++i) {
    const Page page = job.pages.at(i).page;
    for (std::size_t index = 0; index < job.options.covered.size(); ++index) {
      const auto& [left, top, right, bottom] = job.options.covered[index];
      const Box box{left, top, right, bottom};
      if (page.report.status == PageStatus::failed ||
          box.shared_area({0, 0, page.width, page.height}) <= 0)
        continue;
      findings.push_back(rectangle_on(page.report.number, box));
      used.insert(index);
    }
  }
  if (used.size() < job.options.covered.size())
    coverage.warnings.emplace_back("a rectangle of --cover lies outside all its pages");
}

// What was found or flagged on a withheld page no longer counts.
std::vector<PageFindings> sort_by_page(const PageJob& job, FileFindings findings,
                                       sources::Coverage& coverage) {
  std::vector<PageFindings> pages(job.pages.size());
  findings.withheld.insert(findings.withheld.end(), job.edits.withheld.begin(),
                           job.edits.withheld.end());
  for (const sources::Withheld& one : findings.withheld) {
    // A nested file that is withheld whole keeps its place, as slips.
    const int last = one.page > 0 ? one.page : static_cast<int>(pages.size());
    for (int page = std::max(one.page, 1); page <= last; ++page)
      pages[page - 1].withheld = sources::Withheld{page, one.reason}.as_finding();
  }
  const auto is_withheld = [&](int page) {
    return page > 0 && pages[page - 1].withheld.has_value();
  };
  std::erase_if(coverage.flags, [&](const Flag& flag) { return is_withheld(flag.page); });
  std::erase_if(coverage.incomplete_pages,
                [&](const PageReport& page) { return is_withheld(page.number); });
  for (Finding& finding : findings.findings) {
    if (is_withheld(finding.page)) continue;
    PageFindings& page = pages[finding.page - 1];
    if (finding.is_accepted || !finding.flag)
      ++(finding.is_accepted ? coverage.values : coverage.rejected);
    (finding.is_accepted ? page.accepted : page.rejected).push_back(std::move(finding));
  }
  return pages;
}

}  // namespace

void check_page_options(const PageOptions& options, const pii::Policy& policy) {
  if (!options.writes_pages && options.formats.empty())
    fail(ErrorCode::usage, "redacting needs a format to write");
  if (options.pictures == PictureMode::referenced)
    fail(ErrorCode::usage, "a redacted document's pictures are placeholders, or embedded");
  if (options.dpi < 72 || options.dpi > 600) fail(ErrorCode::usage, "--dpi must be from 72 to 600");
  for (const auto* texts : {&options.bar_labels, &options.reasons}) {
    for (const auto& [type, text] : *texts) {
      if (type != "all" && policy.find_type(type) == pii::TypeId::none) {
        fail(ErrorCode::usage, texts == &options.reasons ? "a reason" : "a bar's label",
             " is for the unknown type \"", type,
             "\". If it has a \"=\" itself, start it with all=");
      }
      check_label(text);
    }
  }
  for (const auto& [left, top, right, bottom] : options.covered) {
    if (!(left < right && top < bottom && std::isfinite(right - left + bottom - top)))
      fail(ErrorCode::usage, "a rectangle to cover is LEFT,TOP,RIGHT,BOTTOM, from the top left");
  }
}

void check_label(const std::string& text) {
  if (valid_utf8(text) != text || count_code_points(text) > limits::kLabelCharacters)
    fail(ErrorCode::usage, "a label or a reason is UTF-8 of up to ", limits::kLabelCharacters,
         " characters");
  evidence::label_width(text);
}

std::string reason_for(const Finding& finding, const PageOptions& options,
                       const pii::Policy& policy) {
  if (!finding.reason.empty()) return finding.reason;
  std::string general;
  std::string own;
  for (const auto& [type, text] : options.reasons) {
    if (type == "all") general = text;
    if (finding.rule != Rule::withheld && type == policy[finding.type].type) own = text;
  }
  return own.empty() ? general : own;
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
  add_covered(job, findings.findings, coverage);
  std::vector<PageFindings> by_page = sort_by_page(job, std::move(findings), coverage);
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
