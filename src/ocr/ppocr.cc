#include "ocr/ppocr.h"

#include <unicode/locid.h>

#include <atomic>
#include <deque>
#include <future>
#include <set>

#include "base/observe.h"
#include "base/platform.h"
#include "image/warp.h"
#include "models/ppocr/line_finder.h"
#include "models/ppocr/line_reader.h"
#include "ocr/tesseract.h"
#include "ocr/text_bands.h"
#include "ops/device.h"

namespace hushpage::ocr {
namespace {

using ppocr::Character;
using ppocr::LineFinder;
using ppocr::LineReader;

constexpr int kInk = 170;

// The rows of a stretch of a line, by how much ink each has.
class RowsOfInk {
 public:
  RowsOfInk(const GreyImage& line, double left, double right) : counts_(line.height) {
    const PixelBox part({left, 0, right, extent_of(line).bottom}, line);
    for (std::size_t y = 0; y < line.height && !part.empty(); ++y) {
      counts_[y] = std::ranges::count_if(std::span(line.at(part.left, y), part.width()),
                                         [](int tone) { return tone < kInk; });
    }
  }

  /// Going up or down from the middle: the edge before a row with at most `share` of the most ink.
  double edge(std::ptrdiff_t step, double share) const {
    const double least = share * static_cast<double>(std::ranges::max(counts_));
    const auto has_ink = [&](std::ptrdiff_t y) {
      return y >= 0 && y < std::ssize(counts_) && static_cast<double>(counts_[y]) > least;
    };
    // The first rows may be those between the bars of an "E".
    std::ptrdiff_t y = std::ssize(counts_) / 2 + step * std::ssize(counts_) / 8;
    while (has_ink(y + step) || has_ink(y + 2 * step)) y += step;
    return static_cast<double>(step > 0 ? y + 1 : y);
  }

 private:
  std::vector<std::ptrdiff_t> counts_;
};

// A word is as sure as its characters are, with the least sure counting for half.
float confidence_of(std::span<const Character> word) {
  float sum = 0;
  for (const Character& character : word) sum += character.probability;
  return (sum / static_cast<float>(word.size()) +
          std::ranges::min(word, {}, &Character::probability).probability) /
         2;
}

std::vector<RecognisedWord> words_of(std::span<const Character> characters, const GreyImage& line) {
  constexpr double kWidestGap = 1.4 * LineReader::kHeight;
  const double baseline = RowsOfInk(line, 0, extent_of(line).right).edge(1, 0.3);
  std::vector<RecognisedWord> words;
  for (std::size_t first = 0, end = 1; first < characters.size(); first = end++) {
    if (characters[first].text == " ") continue;
    while (end < characters.size() && characters[end].text != " " &&
           characters[end].x - characters[end - 1].x < kWidestGap)
      ++end;
    const auto own = characters.subspan(first, end - first);
    const double pitch = own.size() > 1
                             ? (own.back().x - own.front().x) / static_cast<double>(own.size() - 1)
                             : 2.0 * LineReader::kStep;
    RecognisedWord word{
        {"", own.front().x - pitch / 2, 0, own.back().x + pitch / 2, 0, confidence_of(own)},
        baseline,
        words.empty()};
    for (const Character& character : own) word.text += character.text;
    const RowsOfInk rows(line, word.left, word.right);
    word.top = rows.edge(-1, 0);
    word.bottom = rows.edge(1, 0);
    words.push_back(std::move(word));
  }
  return words;
}

// With the margins that the detector would give it.
Band band_of_ink(const GreyImage& image) {
  Box ink{extent_of(image).right, extent_of(image).bottom, 0, 0};
  for (std::size_t at = 0; at < image.bytes.size(); ++at) {
    if (image.bytes[at] >= kInk) continue;
    const std::size_t row = at / image.width;
    const Point pixel{static_cast<double>(at % image.width), static_cast<double>(row)};
    ink = ink.joined({pixel.x, pixel.y, pixel.x + 1, pixel.y + 1});
  }
  return {0, ink.height() > 0 ? ink.padded(ink.height() / 4, ink.height() / 5) : extent_of(image)};
}

class PpOcr final : public Engine {
 public:
  // A line is too small to share among threads, so each thread has a reader of its own.
  PpOcr(const Checkpoint& detector, const Checkpoint& recogniser, int threads)
      : finder_(detector, make_ops({threads, false, Device::cpu})) {
    constexpr int kMostReaders = 8;
    for (int i = std::min(threads > 0 ? threads : usable_cpus(), kMostReaders); i > 0; --i)
      readers_.emplace_back(recogniser, make_ops({1, false, Device::cpu}));
  }

  const char* name() const override { return "ppocr"; }

  std::vector<RecognisedWord> read(const GreyImage& image, Segmentation segmentation, double letter,
                                   const Observer& observer) const override {
    const std::vector<Band> bands = segmentation == Segmentation::line
                                        ? std::vector{band_of_ink(image)}
                                        : find_lines(image, letter);
    std::vector<std::vector<RecognisedWord>> lines(bands.size());
    std::atomic<std::size_t> next = 0;
    const auto read_lines = [&](const LineReader& reader, const Observer& watching) {
      for (std::size_t i = next++; i < bands.size(); i = next++) {
        if (is_cancelled(watching)) next = bands.size();
        lines[i] = read_line(reader, image, bands[i]);
      }
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < std::min(readers_.size(), bands.size()); ++i)
      helpers.push_back(
          std::async(std::launch::async, read_lines, std::cref(readers_[i]), Observer()));
    read_lines(readers_.front(), observer);
    for (std::future<void>& helper : helpers) helper.get();
    stop_if_cancelled(observer);

    std::vector<RecognisedWord> words;
    for (std::vector<RecognisedWord>& line : lines)
      std::ranges::move(line, std::back_inserter(words));
    return words;
  }

 private:
  std::vector<Band> find_lines(const GreyImage& image, double letter) const {
    // Its time goes with the pixels, and it finds lines of letters this small.
    constexpr double kLetter = 7;
    constexpr double kMostPixels = 4e6;
    const Box whole = extent_of(image);
    const double scale = std::min(kLetter / letter, std::sqrt(kMostPixels / whole.area()));
    const auto side = [&](double length) {
      return std::ceil(length * scale / LineFinder::kUnit) * LineFinder::kUnit;
    };
    const GreyImage small =
        warp_smaller(image, Affine::scale(scale, scale), side(whole.right), side(whole.bottom));
    std::vector<Band> bands = bands_in(finder_.find(small), small.width);
    for (Band& band : bands) band.box = Affine::scale(1 / scale, 1 / scale).bounds(band.box);
    return bands;
  }

  static std::vector<RecognisedWord> read_line(const LineReader& reader, const GreyImage& image,
                                               const Band& band) {
    constexpr double kWidest = 6400;
    const double scale = LineReader::kHeight / band.box.height();
    const double width = std::min(band.box.width() * scale, kWidest);
    const Affine onto = Affine::turn(-band.angle)
                            .then(Affine::shift(-band.box.left, -band.box.top))
                            .then(Affine::scale(width / band.box.width(), scale));
    const GreyImage line = warp_smaller(
        image, onto, std::ceil(width / LineReader::kStep) * LineReader::kStep, LineReader::kHeight);
    std::vector<RecognisedWord> words = words_of(reader.read(line), line);
    const Affine back = onto.inverse();
    for (RecognisedWord& word : words) {
      word.baseline = back(Point{(word.left + word.right) / 2, word.baseline}).y;
      const Box box = back.bounds({word.left, word.top, word.right, word.bottom});
      std::tie(word.left, word.top, word.right, word.bottom) =
          std::tie(box.left, box.top, box.right, box.bottom);
    }
    return words;
  }

  LineFinder finder_;
  std::deque<LineReader> readers_;
};

}  // namespace

std::unique_ptr<Engine> load_ppocr(const std::filesystem::path& detector,
                                   const std::filesystem::path& recogniser, int threads) {
  return std::make_unique<PpOcr>(detector, recogniser, threads);
}

bool ppocr_reads(const std::string& languages) {
  static const std::set<std::string_view> kScripts = {"Latn", "Hans", "Hant", "Jpan"};
  return std::ranges::all_of(split_languages(languages), [](const std::string& language) {
    UErrorCode status = U_ZERO_ERROR;
    icu::Locale locale(language.starts_with("chi_") ? "zh" : language.c_str());
    locale.addLikelySubtags(status);
    return kScripts.contains(locale.getScript());
  });
}

}  // namespace hushpage::ocr
