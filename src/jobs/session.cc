#include "jobs/session.h"

#include "base/bytes.h"
#include "base/fail.h"
#include "base/limits.h"

namespace hushpage::jobs {
namespace {

template <typename EngineOptions>
EngineOptions sharing(EngineOptions options, const SharedModels& models) {
  options.models = models;
  return options;
}

BatchOptions pdf_batch_of(const Settings& settings) {
  const OcrBatch& ocr = settings.ocr;
  if (ocr.as_json || ocr.bucket || ocr.options.geometries.size() > 1)
    fail(ErrorCode::usage, "--to pdf takes no --json, --pixel-values or --geometry compare");
  BatchOptions batch = settings.convert;
  batch.inputs = ocr.inputs;
  batch.print = ocr.print;
  batch.on_file = ocr.on_file;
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

std::shared_ptr<const Converter> Session::converter(const Engines& engines) {
  return converters_.get(engines.key, [&] { return Converter(sharing(engines.reader, models_)); });
}

std::shared_ptr<const Transcriber> Session::transcriber(const Engines& engines) {
  return transcribers_.get(engines.key,
                           [&] { return Transcriber(sharing(engines.reader, models_)); });
}

std::shared_ptr<const Extractor> Session::extractor(const Engines& engines) {
  const RedactorOptions& chosen = engines.redactor;
  if (chosen.detectors.size() != 1) fail(ErrorCode::usage, "extract takes one detector");
  return extractors_.get(engines.key, [&] {
    return Extractor(chosen.detectors[0], chosen.threads, chosen.fast, chosen.device, models_);
  });
}

std::shared_ptr<const Redactor> Session::redactor(const Engines& engines) {
  // A policy file may be edited between two jobs.
  std::error_code ignored;
  const auto edited = std::filesystem::last_write_time(engines.redactor.policy, ignored);
  return redactors_.get(concat(engines.key, edited.time_since_epoch().count()),
                        [&] { return Redactor(sharing(engines.redactor, models_)); });
}

Conversion Session::convert(Input input, const Settings& settings, const Observer& observer) {
  const ConvertOptions& options = settings.convert.convert;
  auto* file = std::get_if<MemoryFile>(&input);
  Conversion conversion = file != nullptr
                              ? converter(settings)->convert_bytes(std::move(file->content),
                                                                   file->name, options, observer)
                              : converter(settings)->convert_file(
                                    std::get<std::filesystem::path>(input), options, observer);
  if (!conversion.remaining_pages().empty()) fail(ErrorCode::interrupted, "interrupted");
  return conversion;
}

std::vector<Transcript> Session::ocr(Input input, const Settings& settings,
                                     const Observer& observer) {
  const OcrOptions& options = settings.ocr.options;
  if (auto* file = std::get_if<MemoryFile>(&input))
    return transcriber(settings)->read_bytes(std::move(file->content), file->name, options,
                                             observer);
  return transcriber(settings)->read_file(std::get<std::filesystem::path>(input), options,
                                          observer);
}

std::vector<Finding> Session::scan(std::string_view text, const Settings& settings,
                                   const Observer& observer) {
  if (settings.batch.text.format || !settings.batch.text.fields.empty())
    fail(ErrorCode::usage, "only a file has a format and fields");
  return redactor(settings)->scan(text, observer);
}

std::vector<FileOutcome> Session::run(Job job, const Settings& settings, const Observer& observer) {
  switch (job) {
    case kConvert: return convert_files(*converter(settings), settings.convert, observer);
    case kOcr:
      if (settings.convert.convert.makes_pdf)
        return convert_files(*converter(settings), pdf_batch_of(settings), observer);
      return transcriber(settings)->read_files(settings.ocr, observer);
    case kScan: return redactor(settings)->scan_files(settings.batch, observer);
    case kRedact: return redactor(settings)->redact_files(settings.batch, observer);
    case kRestore: return restore_files(settings.batch, settings.redactor.passphrase, observer);
    default: return extract_files(*extractor(settings), settings.extract, settings.batch, observer);
  }
}

}  // namespace hushpage::jobs
