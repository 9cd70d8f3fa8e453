#include "jobs/transcriber_engine.h"

#include <algorithm>
#include "sources/registry.h"

#include "base/observe.h"
#include "sandbox/scope.h"

namespace hushpage {

std::size_t Transcriber::Engine::batch_size_for(const OcrOptions& options) {
  return options.geometries.size() == 1 ? batch_size({.geometry = options.geometries[0]}) : 1;
}

std::vector<Transcript> Transcriber::Engine::read_together(std::span<const Place> places,
                                                           const ReadOptions& options,
                                                           const Observer& observer) {
  std::vector<PageImage> pages;
  std::vector<Image> pixels;
  for (const auto& [source, index] : places) {
    pages.push_back(render(*source, index, options, observer));
    pixels.push_back(std::move(pages.back().pixels));
  }
  std::vector<Transcript> transcripts = get(observer).transcribe_all(pixels, options, observer);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double scale = pages[i].width / static_cast<double>(pixels[i].width);
    for (Word& word : transcripts[i].words) {
      for (double* edge : {&word.left, &word.top, &word.right, &word.bottom}) *edge *= scale;
    }
    PageReport& report = transcripts[i].page;
    if (!pages[i].damage.empty() && report.status == PageStatus::complete)
      report = {0, PageStatus::damaged, pages[i].damage};
    report.number = places[i].index + 1;
  }
  return transcripts;
}

std::vector<Transcript> Transcriber::Engine::read_pages(std::span<const Place> places,
                                                        Geometry geometry,
                                                        const OcrOptions& options,
                                                        const Observer& observer) {
  try {
    return read_together(
        places, {.max_tokens = options.max_tokens, .geometry = geometry, .drafts = drafts()},
        observer);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input || places[0].source->page_count() == 1) throw;
    if (places.size() == 1) return {{{places[0].index + 1, PageStatus::failed, error.what()}}};
  }
  std::vector<Transcript> transcripts;
  for (const Place& place : places)
    transcripts.push_back(read_pages({&place, 1}, geometry, options, observer).front());
  return transcripts;
}

std::vector<Transcript> Transcriber::Engine::read_all(const Bytes& file, const OcrOptions& options,
                                                      const Observer& observer) {
  const sandbox::Scope job(observer, options.page_timeout);
  const auto source = sources::open_pages(file, options.password);
  if (options.geometries.size() > 1 && !get(observer).has_buckets()) {
    fail(ErrorCode::usage, "this reader has only one geometry, so there is nothing to compare");
  }
  const auto pages = static_cast<std::uint64_t>(source->page_count());
  std::vector<Transcript> transcripts;
  for (int index = 0; index < source->page_count();) {
    notify(observer, {Stage::page_done, static_cast<std::uint64_t>(index), pages});
    std::vector<Place> places;
    for (const std::size_t count = batch_size_for(options);
         places.size() < count && index < source->page_count(); ++index)
      places.push_back({source.get(), index});
    for (const Geometry geometry : options.geometries) {
      std::ranges::move(read_pages(places, geometry, options, observer),
                        std::back_inserter(transcripts));
    }
  }
  notify(observer, {Stage::page_done, pages, pages});
  return transcripts;
}

std::map<std::filesystem::path, Transcript> Transcriber::Engine::read_single_pages(
    std::span<const std::filesystem::path> files, const OcrOptions& options,
    const Observer& observer) {
  if (files.size() < 2) return {};
  // A file's fault is told when it is read alone, in its turn.
  const auto attempt = [](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::model || error.code() == ErrorCode::interrupted) throw;
    }
  };
  std::vector<std::unique_ptr<PageSource>> opened;
  std::vector<Place> places;
  std::vector<std::filesystem::path> names;
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; !is_regular_file(file, ignored)) continue;
    attempt([&] {
      if (opened.emplace_back(sources::open_pages(sources::read_input(file), options.password))
              ->page_count() > 1)
        return;
      places.push_back({opened.back().get(), 0});
      names.push_back(file);
    });
  }
  std::map<std::filesystem::path, Transcript> transcripts;
  if (places.size() < 2) return transcripts;
  attempt([&] {
    for (Transcript& transcript : read_pages(places, options.geometries[0], options, observer))
      transcripts.emplace(names[transcripts.size()], std::move(transcript));
  });
  return transcripts;
}

}  // namespace hushpage
