#include "jobs/session.h"

#include "base/bytes.h"
#include "base/limits.h"
#include "jobs/names.h"
#include "text/unicode.h"

namespace hushpage::jobs {
namespace {

const std::string kCompute = "threads fast device ";
const std::string kReader = kCompute + "reader lang batch ";
const std::string kRedactor =
    kReader + "detector policy labels label term threshold operator passphrase hash_placeholders ";
const std::string kConvert = kReader + "to pages password prompt max_tokens raw pictures geometry";
const std::string kExtract = kCompute + "detector labels label schema threshold aggregation ";
const std::string kText = "format encoding field ";
const std::string kScan = kRedactor + kText + "password max_tokens ";
const std::string kRedact = kScan + "to pictures bar_label dpi";

std::size_t max_tokens_of(const Options& options) {
  return static_cast<std::size_t>(options.count("max_tokens", 0, limits::kTokens));
}

PictureMode pictures_of(const Options& options) {
  return options.choice("pictures", kPictureModes).value_or(PictureMode::placeholder);
}

std::vector<std::string> detectors_of(const Options& options) {
  return options.has("detector") ? options.all("detector")
                                 : std::vector<std::string>{kDefaultDetector};
}

ConvertOptions convert_options_of(const Options& options, ConvertOptions base) {
  options.allow_only(kConvert);
  for (const std::string& range : options.all("pages"))
    base.pages += (base.pages.empty() ? "" : ",") + range;
  base.password = options.text("password");
  base.prompt = options.text("prompt", base.prompt);
  base.max_tokens = max_tokens_of(options);
  base.raw = options.flag("raw");
  base.pictures = pictures_of(options);
  base.geometry = options.choice("geometry", kGeometries).value_or(base.geometry);
  return base;
}

TextBatch with_options(TextBatch batch, const Options& options) {
  batch.text = {options.choice("format", kTextFormats), options.text("encoding"),
                options.all("field")};
  std::vector<std::string> formats = options.list("to");
  for (std::string& name : formats) name = lower_case(valid_utf8(name));
  PageOptions& pages = batch.pages;
  choose_results(formats, pages);
  pages.pictures = pictures_of(options);
  pages.password = options.text("password");
  pages.bar_labels = by_type(options.all("bar_label"));
  pages.dpi = options.count("dpi", pages.dpi, std::numeric_limits<int>::max());
  pages.max_tokens = max_tokens_of(options);
  return batch;
}

}  // namespace

MemoryFile in_memory(Input input) {
  if (auto* file = std::get_if<MemoryFile>(&input)) return std::move(*file);
  const std::filesystem::path& path = std::get<std::filesystem::path>(input);
  return with_context(concat("cannot read ", path), [&] {
    return MemoryFile{
        path, std::string(Bytes::of_file(path, ErrorCode::input, limits::kFileBytes).view())};
  });
}

std::vector<Format> formats_of(const Options& options) {
  std::vector<Format> formats;
  for (const std::string& name : options.list("to"))
    formats.push_back(Options::choose("to", name, kFormats));
  if (formats.empty()) formats = {options.flag("raw") ? Format::doctags : Format::markdown};
  return formats;
}

ReaderOptions Session::reader_of(const Options& options, const char* usual) const {
  const core::ModelOptions compute = compute_of(options);
  return {.reader = options.text("reader", usual),
          .threads = compute.threads,
          .languages = options.text("lang"),
          .fast = compute.fast,
          .batch = options.count("batch", 0, limits::kBatch),
          .device = compute.device,
          .models = models_};
}

std::shared_ptr<const Converter> Session::converter(const Options& options) {
  return converters_.get(options.key(kReader),
                         [&] { return Converter(reader_of(options, kDefaultReader)); });
}

std::shared_ptr<const Extractor> Session::extractor(const Options& options) {
  return extractors_.get(options.key(kCompute + "detector"), [&] {
    const std::vector<std::string> names = detectors_of(options);
    if (names.size() != 1) fail(ErrorCode::usage, "extract takes one detector");
    const core::ModelOptions compute = compute_of(options);
    return Extractor(names[0], compute.threads, compute.fast, compute.device, models_);
  });
}

std::shared_ptr<const Redactor> Session::redactor(const Options& options) {
  const std::string policy = options.text("policy", "default");
  // A policy file may be edited between two jobs.
  std::error_code ignored;
  const auto edited = std::filesystem::last_write_time(policy, ignored).time_since_epoch();
  return redactors_.get(concat(options.key(kRedactor), edited.count()), [&] {
    const ReaderOptions reader = reader_of(options, "text");
    return Redactor({.detectors = detectors_of(options),
                     .policy = policy,
                     .labels = all_labels_of(options),
                     .threshold = options.fraction("threshold"),
                     .operators = by_type(options.list("operator")),
                     .passphrase = options.text("passphrase"),
                     .threads = reader.threads,
                     .reader = reader.reader,
                     .languages = reader.languages,
                     .fast = reader.fast,
                     .device = reader.device,
                     .models = models_,
                     .hashes_placeholders = options.flag("hash_placeholders"),
                     .terms = options.all("term")});
  });
}

Conversion Session::convert(Input input, const Options& options, const Observer& observer,
                            ConvertOptions base) {
  base = convert_options_of(options, std::move(base));
  auto* file = std::get_if<MemoryFile>(&input);
  Conversion conversion =
      file != nullptr
          ? converter(options)->convert_bytes(std::move(file->content), file->name, base, observer)
          : converter(options)->convert_file(std::get<std::filesystem::path>(input), base,
                                             observer);
  if (!conversion.remaining_pages().empty()) fail(ErrorCode::interrupted, "interrupted");
  return conversion;
}

std::vector<FileOutcome> Session::convert_files(BatchOptions batch, const Options& options,
                                                const Observer& observer) {
  batch.convert = convert_options_of(options, {});
  batch.formats = formats_of(options);
  return hushpage::convert_files(*converter(options), batch, observer);
}

std::vector<Transcript> Session::ocr(Input input, const Options& options,
                                     const Observer& observer) {
  options.allow_only(kReader + "geometry max_tokens password");
  const OcrOptions chosen{{options.choice("geometry", kGeometries).value_or(Geometry::buckets)},
                          max_tokens_of(options),
                          options.text("password")};
  const auto transcriber = transcribers_.get(
      options.key(kReader), [&] { return Transcriber(reader_of(options, kDefaultTranscriber)); });
  if (auto* file = std::get_if<MemoryFile>(&input))
    return transcriber->read_bytes(std::move(file->content), file->name, chosen, observer);
  return transcriber->read_file(std::get<std::filesystem::path>(input), chosen, observer);
}

Extraction Session::extract(std::string_view text, const Options& options,
                            const Observer& observer) {
  options.allow_only(kExtract);
  return extractor(options)->extract(text, extract_options_of(options), observer);
}

std::vector<Finding> Session::scan(std::string_view text, const Options& options,
                                   const Observer& observer) {
  options.allow_only(kRedactor);
  return redactor(options)->scan(text, observer);
}

std::vector<TextOutcome> Session::extract_files(TextBatch batch, const Options& options,
                                                const Observer& observer) {
  options.allow_only(kExtract + kText);
  return hushpage::extract_files(*extractor(options), extract_options_of(options),
                                 with_options(std::move(batch), options), observer);
}

std::vector<TextOutcome> Session::scan_files(TextBatch batch, const Options& options,
                                             const Observer& observer) {
  options.allow_only(kScan);
  return redactor(options)->scan_files(with_options(std::move(batch), options), observer);
}

std::vector<TextOutcome> Session::redact_files(TextBatch batch, const Options& options,
                                               const Observer& observer) {
  options.allow_only(kRedact);
  return redactor(options)->redact_files(with_options(std::move(batch), options), observer);
}

std::vector<TextOutcome> Session::plan_redaction(TextBatch batch, const Options& options,
                                                 const Observer&) {
  options.allow_only(kRedact);
  redactor(options);  // A wrong policy is refused now.
  return hushpage::plan_redaction(with_options(std::move(batch), options));
}

std::vector<TextOutcome> Session::restore_files(TextBatch batch, const Options& options,
                                                const Observer& observer) {
  options.allow_only(kCompute + kText + "passphrase");
  return hushpage::restore_files(with_options(std::move(batch), options),
                                 options.text("passphrase"), observer);
}

}  // namespace hushpage::jobs
