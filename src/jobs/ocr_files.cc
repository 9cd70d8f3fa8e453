#include <map>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "catalog/answers.h"
#include "formats/prose.h"
#include "hushpage/ocr.h"
#include "jobs/file_loop.h"
#include "jobs/transcriber_engine.h"
#include "readers/alignment.h"
#include "sandbox/scope.h"
#include "text/printable.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json json_line_of(const Transcript& transcript) {
  Json json = {{"text", transcript.text},
               {"tokens", transcript.tokens},
               {"stop", stop_name(transcript.page.status)},
               {"bucket", transcript.bucket.empty() ? Json() : Json(transcript.bucket)}};
  if (!transcript.page.problem.empty()) json["problem"] = transcript.page.problem;
  if (!transcript.ocr_engine.empty()) json["ocr_engine"] = transcript.ocr_engine;
  for (const Word& word : transcript.words) {
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    json["words"].push_back(
        {{"text", word.text},
         {"box",
          {rounded(word.left), rounded(word.top), rounded(word.right), rounded(word.bottom)}},
         {"confidence", rounded(word.confidence)}});
  }
  return json;
}

const char* geometry_of(const Transcript& transcript) {
  return transcript.bucket.empty() ? "natural" : "buckets";
}

// A page's transcripts: one, or two to compare.
std::string json_line(const fs::path& input, std::span<const Transcript> page) {
  Json json = {{"file", valid_utf8(input.string())}, {"page", page[0].page.number}};
  json.update(json_line_of(page[0]));
  if (page.size() > 1) {
    json[geometry_of(page[1])] = json_line_of(page[1]);
    json["differences"] = Json::array();
    for (const auto& [first, second] : differences(page[0].text, page[1].text)) {
      json["differences"].push_back(
          {{geometry_of(page[0]), first}, {geometry_of(page[1]), second}});
    }
  }
  return json.dump() + "\n";
}

std::string plain_text(std::span<const Transcript> page) {
  if (page.size() == 1) return page[0].text + (page[0].text.ends_with('\n') ? "" : "\n");
  std::string text;
  for (const Transcript& transcript : page)
    text += concat(geometry_of(transcript), ":\n", transcript.text, "\n\n");
  const std::vector<Difference> places = differences(page[0].text, page[1].text);
  text += places.empty() ? "The words are the same.\n"
                         : concat("differences (- ", geometry_of(page[0]), ", + ",
                                  geometry_of(page[1]), "):\n");
  for (const auto& [first, second] : places) text += concat("- ", first, "\n+ ", second, "\n");
  return text;
}

std::string result_of(const std::vector<Transcript>& transcripts, const OcrBatch& batch,
                      FileOutcome& outcome) {
  const std::size_t per_page = batch.bucket ? 1 : batch.options.geometries.size();
  std::string result;
  for (std::size_t first = 0; first < transcripts.size(); first += per_page) {
    const std::span page(&transcripts[first], per_page);
    result +=
        batch.as_json ? json_line(outcome.input, page) : (first > 0 ? "\f" : "") + plain_text(page);
  }
  for (const Transcript& transcript : transcripts) {
    if (transcript.page.status != PageStatus::complete)
      outcome.incomplete_pages.push_back(transcript.page);
  }
  return result;
}

// The inputs of the first `count` of `files` that need a result.
std::vector<fs::path> first_wanted(std::span<const JobFile> files, std::size_t count) {
  std::vector<fs::path> inputs;
  for (auto file = files.begin(); file != files.end() && inputs.size() < count; ++file) {
    if (!file->outcome.skipped && !file->outcome.error) inputs.push_back(file->outcome.input);
  }
  return inputs;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), {}};
}

}  // namespace

std::string to_json(const Transcript& transcript) { return json_line_of(transcript).dump(); }

std::vector<Difference> differences(const std::string& first, const std::string& second) {
  const std::vector<std::string> a = words_of(first);
  const std::vector<std::string> b = words_of(second);
  const auto text_of = [](const std::vector<std::string>& words, Range part) {
    const std::span chosen = std::span(words).subspan(part.begin, part.size());
    return join({chosen.begin(), chosen.end()}, " ");
  };
  std::vector<Difference> places;
  for (const Stretch& stretch : align(a, b)) {
    if (!stretch.is_equal)
      places.push_back({text_of(a, stretch.first), text_of(b, stretch.second)});
  }
  return places;
}

std::vector<FileOutcome> Transcriber::read_files(const OcrBatch& batch,
                                                 const Observer& observer) const {
  if (batch.inputs.empty() || batch.options.geometries.empty())
    fail(ErrorCode::usage, "a batch needs an input and a geometry");
  const sandbox::Scope job(observer, batch.options.page_timeout);
  FileLoop loop(JobFiles::of(batch), {.is_result = is_conversion, .prints_many = true}, observer);
  loop.plan(
      [&](JobFile& file) { file.outputs.push_back({batch.as_json ? ".ocr.jsonl" : ".txt"}); });

  // Files of one page are read together, a batch ahead.
  std::vector<fs::path> ahead;
  std::map<fs::path, Transcript> read_ahead;
  const auto transcribe = [&](const JobFile& file) -> std::vector<Transcript> {
    const fs::path& input = file.outcome.input;
    if (batch.bucket)
      return {read_tensor(input, *batch.bucket, batch.options.max_tokens, observer)};
    if (std::ranges::count(ahead, input) == 0) {
      ahead = first_wanted(loop.files().subspan(&file - loop.files().data()),
                           engine_->batch_size_for(batch.options));
      read_ahead = engine_->read_single_pages(ahead, batch.options, observer);
    }
    if (read_ahead.contains(input)) return {read_ahead.at(input)};
    return read_file(input, batch.options, observer);
  };
  return loop.run([&](JobFile& file) {
    const std::string text = result_of(transcribe(file), batch, file.outcome);
    sources::Result& result = *loop.open_results(file).front();
    if (loop.prints() && loop.files().size() > 1 && !batch.as_json)
      result.write(concat("==> ", printable(file.outcome.input.string()), " <==\n"));
    result.write(text);
  });
}

}  // namespace hushpage
