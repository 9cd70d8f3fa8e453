#include <map>
#include <nlohmann/json.hpp>

#include "base/atomic_file.h"
#include "base/observe.h"
#include "catalog/names.h"
#include "formats/prose.h"
#include "hushpage/ocr.h"
#include "jobs/batch_plan.h"
#include "jobs/outputs.h"
#include "jobs/transcriber_engine.h"
#include "readers/alignment.h"
#include "text/printable.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json json_of(const Transcript& transcript) {
  Json json = {{"text", transcript.text},
               {"tokens", transcript.tokens},
               {"stop", stop_name(transcript.page.status)},
               {"bucket", transcript.bucket.empty() ? Json() : Json(transcript.bucket)}};
  if (!transcript.page.problem.empty()) json["problem"] = transcript.page.problem;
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
  json.update(json_of(page[0]));
  if (page.size() > 1) {
    json[geometry_of(page[1])] = json_of(page[1]);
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

bool is_printed(const OcrBatch& batch) { return batch.print && batch.output_folder.empty(); }

void print(const std::string& result, const PlannedFile& file, bool is_one_of_many,
           const OcrBatch& batch) {
  batch.print(is_one_of_many && !batch.as_json
                  ? concat("==> ", printable(file.input.string()), " <==\n", result)
                  : result);
}

fs::path output_of(const PlannedFile& file, const OcrBatch& batch) {
  return batch.output_folder / (file.stem + (batch.as_json ? ".ocr.jsonl" : ".txt"));
}

// Takes files off the front until `count` of them need a result.
std::vector<fs::path> take_wanted(std::span<const PlannedFile>& files, std::size_t count,
                                  const OcrBatch& batch) {
  std::vector<fs::path> inputs;
  for (; !files.empty() && inputs.size() < count; files = files.subspan(1)) {
    if (is_printed(batch) || batch.existing == ExistingOutput::overwrite ||
        !identity_of(output_of(files.front(), batch)))
      inputs.push_back(files.front().input);
  }
  return inputs;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), {}};
}

}  // namespace

std::string to_json(const Transcript& transcript) { return json_of(transcript).dump(); }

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
  BatchOptions files;
  files.inputs = batch.inputs;
  files.output_folder = batch.output_folder;
  files.on_subfolder = batch.on_subfolder;
  const std::vector<PlannedFile> plan = plan_batch(files);
  const bool prints = is_printed(batch);
  OutputGuard outputs(batch.existing);
  for (const PlannedFile& file : plan) outputs.protect(file.input);
  if (!prints) make_writable_folder(batch.output_folder);

  std::map<fs::path, Transcript> read_ahead;
  std::span<const PlannedFile> unread = plan;
  const auto transcribe = [&](const PlannedFile& file) -> std::vector<Transcript> {
    if (batch.bucket)
      return {read_tensor(file.input, *batch.bucket, batch.options.max_tokens, observer)};
    if (&file >= unread.data()) {
      unread = unread.subspan(&file - unread.data());
      read_ahead = engine_->read_single_pages(
          take_wanted(unread, engine_->batch_size_for(batch.options), batch), batch.options,
          observer);
    }
    if (read_ahead.contains(file.input)) return {read_ahead.at(file.input)};
    return read_file(file.input, batch.options, observer);
  };
  const auto read = [&](const PlannedFile& file, FileOutcome& outcome) {
    const fs::path output = output_of(file, batch);
    outcome.skipped = !prints && !outputs.should_write(output);
    if (outcome.skipped) return;
    const std::string result = result_of(transcribe(file), batch, outcome);
    if (prints) return print(result, file, plan.size() > 1, batch);
    write_file(output, result, outputs.if_exists());
    outcome.written = {output};
  };
  std::vector<FileOutcome> outcomes;
  for (const PlannedFile& file : plan) {
    announce(observer, {Stage::file, outcomes.size(), plan.size(), file.input.native()});
    FileOutcome& outcome = outcomes.emplace_back(FileOutcome{file.input});
    try {
      read(file, outcome);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::model || error.code() == ErrorCode::interrupted) throw;
      outcome.error = error;
    }
    if (batch.on_file) batch.on_file(outcome);
  }
  return outcomes;
}

}  // namespace hushpage
