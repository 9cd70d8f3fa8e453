#include "catalog/page_reader.h"

#include <atomic>
#include <future>

#include "base/in_order.h"
#include "base/observe.h"
#include "base/platform.h"
#include "catalog/ocr_engines.h"
#include "evidence/faces.h"
#include "evidence/gather.h"
#include "formats/prose.h"
#include "image/warp.h"
#include "layout/layout.h"
#include "readers/checked_reading.h"
#include "readers/crops.h"
#include "sources/pages/pictures.h"

namespace hushpage {
namespace {

// Bad input costs its own page only.
template <typename Work>
void unless_failed(Page& page, const Work& work) {
  try {
    if (page.report.status != PageStatus::failed) work();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
    page.report = {page.report.number, PageStatus::failed, error.what()};
    page.check.stop = PageStatus::failed;
  }
}

Page layout_of(const evidence::Evidence& evidence, int number) {
  return {{number},
          evidence.frame.width,
          evidence.frame.height,
          layout::lay_out_page(evidence, number)};
}

ReaderOptions of_model(ReaderOptions options, bool is_fast) {
  if (options.reader == kAutoReader) options.reader = kDefaultReader;
  options.fast |= is_fast;
  return options;
}

// What a page is expected to say, found on another thread. On a scan that takes seconds of OCR,
// during which all other cores would stand idle.
class Guess {
 public:
  explicit Guess(std::function<Page(const Observer&)> find)
      : page_(std::async(std::launch::async, [this, find = std::move(find)] {
          try {
            return find({.is_cancelled = [this] { return is_abandoned_.load(); }});
          } catch (const Error&) {
            return Page();  // It would only have saved time.
          }
        })) {}
  ~Guess() { is_abandoned_ = true; }

  // Other jobs' pages may share the batch that waits here.
  const Page* await() const {
    constexpr std::chrono::seconds kLongestWait(5);
    return page_.wait_for(kLongestWait) == std::future_status::ready ? &page_.get() : nullptr;
  }

 private:
  std::atomic<bool> is_abandoned_ = false;
  std::shared_future<Page> page_;
};

}  // namespace

struct PageReader::Prepared {
  ReadPage read;
  Image turned;                  // Level, if the page is not.
  Page expected;                 // What the evidence says, to draft from.
  std::unique_ptr<Guess> guess;  // In its place.
  bool is_for_model = false;     // As a whole.
  std::vector<Crop> crops;

  const Image& pixels() const { return turned.bytes.empty() ? read.image.pixels : turned; }
};

PageReader::PageReader(ReaderOptions options, evidence::Ocr ocr)
    : options_(std::move(options)),
      ocr_use_(ocr),
      ocr_(page_ocr_for(options_)),
      reader_(of_model(options_, false)),
      region_reader_(of_model(options_, true)) {}

bool PageReader::reads_whole(const ConvertOptions& options) const {
  return options_.reader != kTextReader && (options_.reader != kAutoReader || !checks(options));
}

LazyReader& PageReader::model_for(const ConvertOptions& options) {
  return reads_whole(options) ? reader_ : region_reader_;
}

void PageReader::check(const ConvertOptions& options) const {
  check_prompt(options.prompt);
  if (options_.reader == kTextReader && (options.raw || options.prompt != "page"))
    fail(ErrorCode::usage, "--raw and --prompt need a model, and --reader text has none");
}

// Another prompt asks for a part of the page, and OCR cannot check itself.
bool PageReader::checks(const ConvertOptions& options) const {
  return !options.raw && options.prompt == "page" && !is_ocr_alone(options_.reader);
}

ReadOptions PageReader::reading_of(const ConvertOptions& options) const {
  // The default reader is always fast, but a whole page may hold formulas or code.
  const Precision precision = options_.fast ? Precision::coarse : Precision::fine;
  return {options.prompt,   options.max_tokens, options.raw,
          options.geometry, options_.drafts,    precision};
}

void PageReader::gather(PageSource& source, const ConvertOptions& options, const Observer& observer,
                        Prepared& prepared) const {
  auto& [page, image, evidence, barcodes, faces] = prepared.read;
  announce(observer, {Stage::check});
  evidence = evidence::gather(source, page.report.number - 1, image, *ocr_, observer, ocr_use_);
  image.layer = {};
  page.width = evidence.frame.width;
  page.height = evidence.frame.height;
  prepared.is_for_model |= options_.reader == kAutoReader && needs_whole_page(evidence);
  if (evidence.frame.angle != 0 &&
      (prepared.is_for_model || options.pictures != PictureMode::placeholder))
    prepared.turned = turn_level(image.pixels, evidence.frame.angle);
  if (!prepared.is_for_model) {
    lay_out(source, prepared);
  } else if (options_.drafts) {
    prepared.expected = layout_of(evidence, page.report.number);
  }
  if (ocr_use_ != evidence::Ocr::always) return;
  barcodes = find_barcodes(source, page.report.number - 1, image, evidence);
  faces = find_faces(image, evidence);
}

void PageReader::lay_out(PageSource& source, Prepared& prepared) const {
  constexpr double kCropDpi = 288;
  auto& [page, image, evidence, barcodes, faces] = prepared.read;
  if (!evidence.ocr_problem.empty() && options_.reader == kTextReader)
    fail(ErrorCode::model, evidence.ocr_problem);
  if (!evidence.ocr_problem.empty())
    page.report.notes.push_back("its pictures were not read: " + evidence.ocr_problem);
  page.blocks = layout::lay_out_page(evidence, page.report.number);
  if (options_.reader == kAutoReader) prepared.crops = crops_of(page, evidence);
  if (prepared.crops.empty() && mark_gaps(evidence))
    page.blocks = layout::lay_out_page(evidence, page.report.number);
  if (prepared.crops.empty()) return;
  // Reading the text wipes the faint traces of what is hidden.
  Image pixels = source.is_scalable()
                     ? source
                           .render(page.report.number - 1,
                                   {.dpi = kCropDpi, .reads_text = !evidence.hidden.empty()})
                           .pixels
                     : image.pixels;
  if (evidence.frame.angle != 0) pixels = turn_level(pixels, evidence.frame.angle);
  for (Crop& crop : prepared.crops) cut_out(pixels, evidence, page, crop);
  std::erase_if(prepared.crops, [](const Crop& crop) { return crop.pixels.bytes.empty(); });
}

// The page is drawn again, since gathering wipes hidden text from its pixels.
Page PageReader::guess(PageSource& source, int number, const Observer& observer) const {
  Page expected;
  unless_failed(expected, [&] {
    const PageImage image = source.render(number - 1, {.reads_text = true});
    expected = layout_of(
        evidence::gather(source, number - 1, image, *ocr_, observer, evidence::Ocr::if_much_text),
        number);
  });
  return expected;
}

PageReader::Prepared PageReader::prepare(PageSource& source, int number,
                                         const ConvertOptions& options,
                                         const sandbox::Scope::Job& job, const Observer& observer,
                                         bool is_awaited) {
  constexpr std::size_t kFewestTokensToDraft = 100;
  const sandbox::Scope time(job, observer);
  Prepared prepared{{{.report = {number}, .check = {options_.reader}}}};
  Page& page = prepared.read.page;
  PageImage& image = prepared.read.image;
  prepared.is_for_model = reads_whole(options);
  if (options_.reader == kAutoReader && prepared.is_for_model) page.check.reader = kDefaultReader;
  unless_failed(page, [&] {
    if (!prepared.is_for_model) announce(observer, {Stage::render});
    image = prepared.is_for_model
                ? reader_.render(source, number - 1, reading_of(options), observer, checks(options))
                : source.render(number - 1, {.reads_text = true});
    page.width = image.width;
    page.height = image.height;
    if (checks(options)) return gather(source, options, observer, prepared);
    const bool is_short = options.max_tokens > 0 && options.max_tokens < kFewestTokensToDraft;
    if (!options_.drafts || is_ocr_alone(options_.reader) || is_short ||
        (options.prompt != "page" && options.prompt != "table"))
      return;
    announce(observer, {Stage::check});
    if (!is_awaited || options_.threads == 1) {
      prepared.expected = guess(source, number, observer);
      return;
    }
    prepared.guess = std::make_unique<Guess>([this, &source, number, job](const Observer& watcher) {
      const sandbox::Scope own_time(job, watcher);
      return guess(source, number, watcher);
    });
  });
  return prepared;
}

void PageReader::run_model(std::span<Prepared> pages, const ConvertOptions& options,
                           const Observer& observer) {
  std::vector<PageTask> tasks;
  for (Prepared& one : pages) {
    if (!one.is_for_model || one.read.page.report.status == PageStatus::failed) continue;
    tasks.push_back({&one.pixels(), &one.read.page, &one.expected,
                     text_of_page(observer, one.read.page.report.number)});
    tasks.back().shares_blank_tiles = !reads_whole(options);
    if (one.guess) tasks.back().await_expected = [&one] { return one.guess->await(); };
  }
  const auto read = [&](std::span<const PageTask> some) {
    trim_heap();  // Of OCR, before the cache grows.
    model_for(options).get(observer).read(some, reading_of(options), observer);
  };
  try {
    if (tasks.size() > 1) return read(tasks);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input) throw;
  }
  for (const PageTask& task : tasks) {
    task.page->blocks.clear();
    unless_failed(*task.page, [&] { read({&task, 1}); });
  }
}

void PageReader::read_crops(std::span<Prepared> pages, const Observer& observer) {
  std::vector<PageTask> tasks;
  for (Prepared& page : pages) {
    for (Crop& crop : page.crops) tasks.push_back(crop.task());
  }
  const std::size_t size = options_.batch > 0 ? options_.batch : kCropsInBatch;
  for (std::span rest(tasks); !rest.empty(); rest = rest.subspan(std::min(size, rest.size())))
    region_model(observer).read(rest.first(std::min(size, rest.size())),
                                {.prompt = kCrops, .drafts = options_.drafts}, observer);
}

const Reader& PageReader::region_model(const Observer& observer) try {
  return region_reader_.get(observer);
} catch (const Error& error) {
  if (error.code() != ErrorCode::model) throw;
  fail(ErrorCode::model, error.what(),
       " A formula, a table or some writing needs it; --reader text does without.");
}

ReadPage PageReader::finish(Prepared prepared, const ConvertOptions& options,
                            const Observer& observer) {
  ReadPage& read = prepared.read;
  Page& page = read.page;
  unless_failed(page, [&] {
    page.check.stop = page.report.status;
    if (!prepared.is_for_model) {
      account_for(read.evidence, take_readings(prepared.crops, read.evidence, page), page);
    } else if (checks(options)) {
      check_reading(model_for(options).get(observer),
                    {&prepared.pixels(), &page, &prepared.expected}, read.evidence,
                    reading_of(options), observer);
    }
    attach_pictures(page, prepared.pixels(), options);
    if (checks(options)) return_to_page(read.evidence, page);
    if (read.image.damage.empty()) return;
    page.report.status = PageStatus::damaged;
    page.report.problem = join({read.image.damage, page.report.problem}, "; ");
  });
  return std::move(read);
}

// A page with crops waits for those of the next few, so that they are decoded together.
void PageReader::read_by_regions(PageSource& source, std::span<const int> numbers,
                                 const ConvertOptions& options, const Observer& observer,
                                 const std::function<void(ReadPage)>& take) {
  constexpr std::size_t kMostWaiting = 4;
  // Without its pixels, a page that waits is small.
  const bool needs_pixels = options.pictures != PictureMode::placeholder || options.show_layout;
  InOrder<Prepared> prepared(
      numbers.size(), options_.threads, observer,
      [&, job = sandbox::Scope::job()](std::size_t i, const Observer& watcher) {
        Prepared page = prepare(source, numbers[i], options, job, watcher);
        if (!needs_pixels && !page.is_for_model) page.read.image.pixels = {};
        return page;
      },
      needs_pixels ? 2 : 12);
  for (std::size_t left = numbers.size(); left > 0;) {
    std::vector<Prepared> pages;
    std::size_t crops = 0;
    do {
      pages.push_back(prepared.next());
      crops += pages.back().crops.size();
    } while (--left > 0 && crops > 0 && crops < kCropsInBatch && pages.size() < kMostWaiting);
    run_model(pages, options, observer);
    read_crops(pages, observer);
    for (Prepared& page : pages) take(finish(std::move(page), options, observer));
  }
}

void PageReader::read_all(PageSource& source, std::span<const int> numbers,
                          const ConvertOptions& options, const Observer& observer,
                          const std::function<void(ReadPage)>& take) {
  if (!reads_whole(options)) return read_by_regions(source, numbers, options, observer, take);
  const std::size_t all = numbers.size();
  const auto prepare_some = [&, job = sandbox::Scope::job()](std::size_t count,
                                                             const Observer& watcher) {
    std::vector<Prepared> pages;
    for (; pages.size() < count && !numbers.empty(); numbers = numbers.subspan(1))
      pages.push_back(
          prepare(source, numbers.front(), options, job, watcher, numbers.size() == all));
    return pages;
  };
  // Unless a size was asked for, the first page goes alone, so that a result comes soon.
  const auto first_size = static_cast<std::size_t>(std::max(options_.batch, 1));
  for (std::vector<Prepared> pages = prepare_some(first_size, observer); !pages.empty();) {
    // The caller's observer is for the caller's thread, and so is loading the model.
    const bool is_ahead = options_.threads != 1 && reader_.is_loaded();
    std::atomic<bool> is_abandoned = false;
    std::future<std::vector<Prepared>> next = std::async(
        is_ahead ? std::launch::async : std::launch::deferred, prepare_some,
        reader_.batch_size(reading_of(options)),
        is_ahead ? Observer{.is_cancelled = [&] { return is_abandoned.load(); }} : observer);
    try {
      run_model(pages, options, observer);
      for (Prepared& page : pages) take(finish(std::move(page), options, observer));
      while (next.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout)
        stop_if_cancelled(observer);
    } catch (...) {
      is_abandoned = true;
      throw;
    }
    pages = next.get();
  }
}

}  // namespace hushpage
