#include "hushpage/convert.h"

#include <algorithm>

#include "base/limits.h"
#include "base/observe.h"
#include "base/platform.h"
#include "catalog/ocr_engines.h"
#include "catalog/page_reader.h"
#include "codecs/encoders.h"
#include "formats/check_report.h"
#include "formats/docling_json.h"
#include "formats/doctags.h"
#include "formats/write_document.h"
#include "jobs/input_files.h"
#include "jobs/layout_picture.h"
#include "jobs/page_selection.h"
#include "layout/emphasis.h"
#include "layout/page_joiner.h"
#include "sandbox/scope.h"
#include "sources/compound/nesting.h"
#include "sources/documents.h"
#include "sources/pages/page_redaction.h"
#include "sources/pages/paged_file.h"
#include "sources/pages/pictures.h"
#include "sources/pages/searchable_pdf.h"
#include "sources/registry.h"
#include "text/unicode.h"

namespace hushpage {

struct Conversion::State {
  Document document;
  std::string remaining_pages;
  std::vector<std::string> attachments, warnings;
  HiddenCounts hidden;
  std::string pdf;
};

std::string Conversion::to(Format format) const {
  if (format == Format::pdf && !state_->pdf.empty()) return state_->pdf;
  return write_document(state_->document, format);
}

std::vector<PageReport> Conversion::pages() const {
  std::vector<PageReport> reports;
  for (const Page& page : state_->document.pages) reports.push_back(page.report);
  return reports;
}

Conversion Conversion::page(int number) const {
  const std::vector<Page>& pages = state_->document.pages;
  const auto found =
      std::ranges::find(pages, number, [](const Page& one) { return one.report.number; });
  if (found == pages.end()) fail(ErrorCode::usage, "the document has no page ", number);
  return Conversion(std::make_shared<State>(
      State{{state_->document.name, {*found}, "", state_->document.chunk_limit}}));
}

std::string Conversion::report() const { return write_check_report(state_->document); }

const std::string& Conversion::remaining_pages() const { return state_->remaining_pages; }

const std::vector<std::string>& Conversion::attachments() const { return state_->attachments; }
const std::vector<std::string>& Conversion::warnings() const { return state_->warnings; }
const HiddenCounts& Conversion::hidden() const { return state_->hidden; }

namespace {

// Of a document that was read whole.
void choose_pages(Document& document, const PageSelection& selection,
                  const ConvertOptions& options) {
  if (document.pages.empty()) document.pages.emplace_back();
  if (!options.pages.empty()) {
    const std::vector<int> chosen =
        selection.pages_of(std::clamp(document.pages.back().report.number, 1, limits::kPages));
    std::erase_if(document.pages, [&](const Page& page) {
      return !std::ranges::binary_search(chosen, std::max(page.report.number, 1));
    });
  }
  for (Page& page : document.pages) convert_pictures(page, options);
}

// A result of an earlier conversion, which needs no model.
Document read_markup(std::string_view content) {
  if (content.size() > limits::kMarkupBytes) {
    fail(ErrorCode::input, "JSON and DocTags are limited to ", limits::kMarkupBytes >> 20, " MiB");
  }
  return is_doctags(content) ? parse_doctags(content) : parse_docling_json(content);
}

}  // namespace

class Converter::Engine {
 public:
  explicit Engine(ReaderOptions options)
      : is_default_(options.reader == kAutoReader), reader_(options, evidence::Ocr::where_written) {
    if (!is_default_ && !is_ocr_alone(options.reader)) return;
    options.ocr = ocr_name_of(options.reader, options.ocr);
    options.reader = kTextReader;
    word_reader_.emplace(std::move(options), evidence::Ocr::where_written);
  }

  void load(const Observer& observer) { reader_.load(observer); }

  Conversion convert(const std::filesystem::path& path, const std::function<Bytes()>& content,
                     const ConvertOptions& options, const Observer& observer) {
    const PageSelection selection(options.pages);
    reader_.check(options);
    if (options.makes_pdf && !reader_for(options).checks(options))
      fail(ErrorCode::usage,
           "a PDF needs the places of words, which --raw and --prompt do not give");
    const sandbox::Scope job(observer, options.page_timeout);
    if (options.pictures == PictureMode::referenced && !options.save_picture) {
      fail(ErrorCode::usage, "referenced pictures need save_picture");
    }
    auto state = std::make_shared<Conversion::State>();
    try {
      read(path, content(), selection, options, observer, *state);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::model || error.code() == ErrorCode::interrupted) throw;
      fail(error.code(), "cannot convert ", describe_input(path), ": ", error.what());
    } catch (const std::bad_alloc&) {
      fail(ErrorCode::input, "cannot convert ", describe_input(path),
           ": there is not enough memory");
    }
    state->document.page_break = options.page_break;
    state->document.chunk_limit = options.chunk_limit;
    if (state->document.name.empty()) state->document.name = valid_utf8(stem_of(path));
    return Conversion(std::move(state));
  }

 private:
  PageReader& reader_for(const ConvertOptions& options) {
    const bool needs_words =
        is_default_ ? options.spares_model && reader_.checks(options) : options.makes_pdf;
    return needs_words && word_reader_ ? *word_reader_ : reader_;
  }

  void read(const std::filesystem::path& path, const Bytes& bytes, const PageSelection& selection,
            const ConvertOptions& options, const Observer& observer, Conversion::State& state) {
    if (bytes.size() == 0) fail(ErrorCode::input, "it is empty");
    const sources::File file{sources::Input::of_bytes(bytes), path};
    if (options.makes_pdf && &sources::adapter_for(file) != &pages::kAdapter)
      fail(ErrorCode::input, "only a PDF or an image can become a PDF");
    if (sources::is_converted_document(bytes.view())) {
      state.document = read_markup(bytes.view());
      return choose_pages(state.document, selection, options);
    }
    const bool has_pages = &sources::adapter_for(file) == &pages::kAdapter;
    const auto read_paged = [&](const sources::File& paged, sources::DocumentReader& reader) {
      Conversion::State nested;
      Conversion::State& own = paged.is_nested ? nested : state;
      const ConvertOptions plain{.password = options.password,
                                 .max_tokens = options.max_tokens,
                                 .pictures = options.pictures == PictureMode::placeholder
                                                 ? options.pictures
                                                 : PictureMode::embedded};
      const auto source = sources::open_pages(paged.input.whole(), options.password);
      std::optional<pages::SearchablePdf> pdf;
      if (options.makes_pdf && !paged.is_nested)
        pdf.emplace(*source, image_kind_of(bytes.view()), options.is_archival);
      const ConvertOptions& used = paged.is_nested ? plain : options;
      read_pages(*source,
                 (paged.is_nested ? PageSelection("") : selection).pages_of(source->page_count()),
                 used, observer, pdf, own);
      if (pdf) own.pdf = pdf->write(own.remaining_pages.empty() ? observer : Observer());
      if (!nested.remaining_pages.empty()) fail(ErrorCode::interrupted, "interrupted");
      if (own.remaining_pages.empty() && (paged.is_nested || options.includes_attachments))
        add_attachments(*source, used, reader, own.document);
      return std::move(own.document.pages);
    };
    sources::ReadDocument read =
        sources::read_document(file, options.pictures, read_paged, observer);
    state.document.pages = std::move(read.pages);
    state.hidden = std::move(read.omissions.hidden);
    for (const auto& left_out : read.omissions.left_out) {
      state.attachments.push_back(left_out.first);
      state.warnings.push_back(sources::describe_left_out(left_out));
    }
    if (!has_pages) choose_pages(state.document, selection, options);
  }

  // They follow the blocks of the last page.
  static void add_attachments(const PageSource& source, const ConvertOptions& options,
                              sources::DocumentReader& reader, Document& document) {
    Page page;
    for (const Attachment& one : source.attachments())
      sources::add_attachment({one.name, one.content}, reader, page.blocks);
    if (page.blocks.empty()) return;
    convert_pictures(page, options);
    if (options.on_page)
      options.on_page(
          Conversion(std::make_shared<Conversion::State>(Conversion::State{{"", {page}}})));
    std::ranges::move(page.blocks, std::back_inserter(document.pages.back().blocks));
  }

  void read_pages(PageSource& source, const std::vector<int>& numbers,
                  const ConvertOptions& options, const Observer& observer,
                  std::optional<pages::SearchablePdf>& pdf, Conversion::State& state) {
    PageReader& reader = reader_for(options);
    std::vector<Page>& pages = state.document.pages;
    std::size_t shown = 0;
    const auto take = [&](Page page) {
      pages.push_back(std::move(page));
      // A file of which no page can be read is an error, and shows nothing.
      if (shown == 0 && pages.back().report.status == PageStatus::failed) return;
      for (; shown < pages.size(); ++shown) {
        if (options.on_page)
          options.on_page(Conversion(
              std::make_shared<Conversion::State>(Conversion::State{{"", {pages[shown]}}})));
      }
    };
    layout::PageJoiner joiner(take);
    std::size_t done = 0;
    try {
      notify(observer, {Stage::page_done, 0, numbers.size()});
      reader.read_all(source, numbers, options, observer, [&](ReadPage read) {
        if (options.show_layout && !read.image.pixels.bytes.empty())
          options.show_layout(read.page.report.number, draw_layout(read.page, read.image));
        if (pdf) pdf->add(read.page, read.evidence);
        layout::apply_emphasis(read.evidence, read.page.blocks);
        ++done;
        reader.checks(options) ? joiner.add(std::move(read.page)) : take(std::move(read.page));
        read = {};
        if (done % pages::kPagesPerTrim == 0) trim_heap();
        notify(observer, {Stage::page_done, done, numbers.size()});
      });
    } catch (const Error& error) {
      if (error.code() != ErrorCode::interrupted || done == 0) throw;
      state.remaining_pages = spell_pages(std::span(numbers).subspan(done));
    }
    joiner.finish();
    if (!state.remaining_pages.empty()) return;
    if (std::ranges::all_of(
            pages, [](const Page& page) { return page.report.status == PageStatus::failed; })) {
      const PageReport& first = pages.front().report;
      fail(ErrorCode::input, source.page_count() > 1 ? concat("page ", first.number, ": ") : "",
           first.problem);
    }
  }

  const bool is_default_;
  PageReader reader_;
  // For a PDF, in the place of the default reader, and of OCR alone, which gives no evidence.
  std::optional<PageReader> word_reader_;
};

Converter::Converter(ReaderOptions options)
    : engine_(std::make_unique<Engine>(std::move(options))) {}
Converter::~Converter() = default;
Converter::Converter(Converter&&) noexcept = default;
Converter& Converter::operator=(Converter&&) noexcept = default;

void Converter::load(const Observer& observer) const { engine_->load(observer); }

Conversion Converter::convert_file(const std::filesystem::path& path, const ConvertOptions& options,
                                   const Observer& observer) const {
  return engine_->convert(
      path, [&] { return sources::read_input(path); }, options, observer);
}

Conversion Converter::convert_bytes(std::string content, const std::string& name,
                                    const ConvertOptions& options, const Observer& observer) const {
  return engine_->convert(
      name, [&] { return sources::take_input(std::move(content)); }, options, observer);
}

std::string draw_page(std::string content, const std::string& name, int number,
                      const std::string& password, const Observer& observer, int page_timeout) {
  const sandbox::Scope job(observer, page_timeout);
  return with_context(concat("cannot draw ", describe_input(name)), [&] {
    const auto source = sources::open_pages(sources::take_input(std::move(content)), password);
    if (number < 1 || number > source->page_count())
      fail(ErrorCode::usage, "its pages are 1 to ", source->page_count());
    return codecs::write_jpeg(source->render(number - 1).pixels, 90, 0);
  });
}

}  // namespace hushpage
