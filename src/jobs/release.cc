#include "jobs/release.h"

#include "base/fail.h"
#include "jobs/page_selection.h"
#include "sources/pages/page_redaction.h"
#include "sources/pages/slips.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

// By its whole path or by the end of it, folder by folder.
bool is_named(const fs::path& input, const fs::path& name) {
  const std::string whole = '/' + fs::absolute(input).lexically_normal().generic_string();
  return whole.ends_with('/' + name.lexically_normal().generic_string()) ||
         full_path(input) == full_path(name);
}

std::string amount_of(const JobFile& file, int pages) {
  if (pages > 0) return concat(pages, pages == 1 ? " page" : " pages");
  return concat((file.opened ? file.opened->input.size + 999 : 0) / 1000, " kB");
}

}  // namespace

Release::Release(const TextBatch& batch, FileLoop& loop, const pii::Policy& policy)
    : batch_(batch), loop_(loop), policy_(policy), log_(policy) {
  if (batch.existing == ExistingOutput::skip && !(batch.log.empty() && batch.bundle.empty()))
    fail(
        ErrorCode::usage,
        "a log or a bundle needs every file to be done in one run, so it takes no --skip-existing");
  if (!batch.bundle.empty() && !batch.pages.writes_pages)
    fail(ErrorCode::usage, "a bundle needs --to pdf");
  if (batch.bundle.empty() && !batch.bates.empty())
    fail(ErrorCode::usage, "--bates needs --bundle");
  for (const Withholding& one : batch.withheld) {
    [[maybe_unused]] const PageSelection checked(one.pages);
    pages::check_label(one.reason);
    const auto is_meant = [&](const JobFile& file) {
      return is_named(file.outcome.input, one.file);
    };
    const auto count = std::ranges::count_if(loop.files(), is_meant);
    if (count != 1) {
      fail(ErrorCode::usage, "--withhold names ", one.file,
           count == 0 ? ", which is no input" : ", as several inputs are called. Add its folder.");
    }
    asked_[&*std::ranges::find_if(loop.files(), is_meant)].push_back(&one);
  }
  if (!batch.on_release) {
    loop.plan_extra(batch.log, "log");
    loop.plan_extra(batch.bundle, "bundle");
  }
  if (batch.bundle.empty()) return;
  bundle_file_ = open(batch.bundle);
  bundle_.emplace(*bundle_file_, batch.bates, batch.pages.is_archival);
}

std::unique_ptr<sources::Result> Release::open(const fs::path& path) const {
  return batch_.on_release ? std::make_unique<sources::Result>()
                           : std::make_unique<sources::Result>(path, Access::usual);
}

void Release::deliver(const fs::path& path, sources::Result& result) const {
  if (!batch_.on_release) return result.commit(loop_.guard().if_exists());
  const sources::Input content = result.read_back();
  batch_.on_release({path, content.read(0, content.size)});
}

void Release::plan(JobFile& file, const sources::Source& source) {
  std::vector<sources::Withheld>& all = withheld_[&file] = source.withheld();
  for (const Withholding* one : asked_[&file]) {
    if (one->pages.empty()) {
      all.push_back({0, one->reason});
      continue;
    }
    if (source.page_count() == 0) fail(ErrorCode::usage, "it has no pages, so withhold it whole");
    for (const int page : PageSelection(one->pages).pages_of(source.page_count()))
      all.push_back({page, one->reason});
  }
  if (!is_withheld(file)) return;
  if (loop_.prints()) fail(ErrorCode::usage, "a withheld file's slip is a PDF, so it needs -o");
  loop_.replace_outputs(file, ".pdf");
}

const sources::Withheld* Release::whole_of(const JobFile& file) const {
  const auto all = withheld_.find(&file);
  if (all == withheld_.end()) return nullptr;
  const auto whole = std::ranges::find(all->second, 0, &sources::Withheld::page);
  return whole == all->second.end() ? nullptr : &*whole;
}

bool Release::is_withheld(const JobFile& file) const { return whole_of(file) != nullptr; }

sources::Coverage Release::write_slip(const JobFile& file, const sources::Source& source,
                                      const sources::Edits& edits, sources::Result& result) const {
  const sources::Finding finding = whole_of(file)->as_finding();
  const pdf::NewPage slip =
      pages::slip_page({"This file is withheld: " + amount_of(file, source.page_count()) + ".",
                        pages::reason_line(pages::reason_for(finding, batch_.pages, policy_))});
  pdf::Writer writer([&](std::string_view bytes) { result.write(bytes); },
                     batch_.pages.is_archival);
  writer.add(slip);
  writer.finish();
  if (edits.on_page) edits.on_page(slip);
  if (edits.on_removal) edits.on_removal(finding, {});
  return {.pages = source.page_count()};
}

void Release::prepare(const JobFile& file, bool is_draft, sources::Edits& edits) {
  edits.withheld = withheld_[&file];
  if (is_draft) return;
  if (bundle_)
    edits.on_page = [this, &file](const pdf::NewPage& page) { bundle_->hold(file, page); };
  if (batch_.log.empty()) return;
  edits.on_removal = [this, &file, also = std::move(edits.on_removal)](
                         const sources::Finding& finding, const sources::Edits::Place& place) {
    log_.add(file, finding, pages::reason_for(finding, batch_.pages, policy_), place);
    if (also) also(finding, place);
  };
}

void Release::end_file(const JobFile& file) {
  if (bundle_) bundle_->add(file);
}

void Release::finish() {
  if (bundle_) {
    bundle_->finish();
    deliver(batch_.bundle, *bundle_file_);
  }
  if (batch_.log.empty()) return;
  const std::unique_ptr<sources::Result> result = open(batch_.log);
  log_.write(
      loop_.files(),
      [&](const JobFile& file, int page) { return bundle_ ? bundle_->number_of(file, page) : ""; },
      *result);
  deliver(batch_.log, *result);
}

}  // namespace hushpage
