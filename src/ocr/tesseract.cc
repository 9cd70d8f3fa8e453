#include "ocr/tesseract.h"

#include <tesseract/capi.h>

#include <algorithm>
#include <mutex>
#include <span>
#include <utility>

#include "base/observe.h"
#include "base/platform.h"
#include "base/shared_library.h"
#include "text/unicode.h"

namespace hushpage::ocr {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary loaded = [] {
    try {
      return SharedLibrary({shared_library_name("tesseract", "5")},
                           "Tesseract 5 is not installed. On Debian: apt install tesseract-ocr");
    } catch (const Error& error) {
      fail(ErrorCode::model, error.what());
    }
  }();
  return loaded;
}

// A function of Tesseract's C interface, with the type that its header declares.
#define TESSERACT(name) (static_cast<decltype(&(name))>(library()[#name]))

// Its OpenMP threads spin, and make a page slower than one thread does. The calling thread gets
// its setting back, since a host program may use OpenMP itself.
class OneThread {
 public:
  OneThread() {
    if (set_levels_ == nullptr) return;
    levels_ = reinterpret_cast<int (*)()>(library().find("omp_get_max_active_levels"))();
    set_levels_(0);
  }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() {
    if (set_levels_ != nullptr) set_levels_(levels_);
  }

 private:
  using SetLevels = void (*)(int);
  SetLevels set_levels_ = reinterpret_cast<SetLevels>(library().find("omp_set_max_active_levels"));
  int levels_ = 0;
};

std::shared_ptr<TessBaseAPI> new_api() {
  std::shared_ptr<TessBaseAPI> api(TESSERACT(TessBaseAPICreate)(), TESSERACT(TessBaseAPIDelete));
  TESSERACT(TessBaseAPISetVariable)(api.get(), "debug_file", "/dev/null");
  return api;
}

[[noreturn]] void refuse_language(const std::string& name, const std::set<std::string>& installed) {
  std::string known;
  for (const std::string& other : installed) known += " " + other;
  fail(ErrorCode::model, "Tesseract has no data for the language \"", name,
       "\". On Debian: apt install tesseract-ocr-", replace_all(name, "_", "-"),
       ". Installed:", known.empty() ? " none" : known);
}

// A word's box may reach over the words beside it, most often in right-to-left text.
void part_neighbours(std::vector<RecognisedWord>& words) {
  for (auto first = words.begin(); first != words.end();) {
    const auto end =
        std::find_if(first + 1, words.end(), [](const auto& word) { return word.starts_line; });
    const std::span line(first, end);
    for (RecognisedWord& word : line) {
      for (const RecognisedWord& other : line) {
        const double middle = (other.left + other.right) / 2;
        if (middle <= word.left || middle >= word.right ||
            other.right - other.left >= word.right - word.left)
          continue;
        if (word.right - other.right < other.left - word.left) {
          word.right = other.left;
        } else {
          word.left = other.right;
        }
      }
    }
    first = end;
  }
}

class Tesseract final : public Engine {
 public:
  explicit Tesseract(const std::string& languages) : api_(new_api()) {
    const std::set<std::string>& installed = tesseract_languages();
    std::string chosen;
    // Tesseract itself would go on without a missing language, and read its script as noise.
    for (const std::string& name : split_languages(languages)) {
      if (!installed.contains(name)) refuse_language(name, installed);
      chosen += (chosen.empty() ? "" : "+") + name;
    }
    if (TESSERACT(TessBaseAPIInit3)(api_.get(), nullptr, chosen.c_str()) != 0) {
      fail(ErrorCode::model, "Tesseract cannot load its data for ", chosen);
    }
  }

  const char* name() const override { return "tesseract"; }

  std::vector<RecognisedWord> read(const GreyImage& image, Segmentation segmentation, double,
                                   const Observer& observer) const override {
    const TessPageSegMode mode = segmentation == Segmentation::page    ? tesseract::PSM_AUTO
                                 : segmentation == Segmentation::block ? tesseract::PSM_SINGLE_BLOCK
                                                                       : tesseract::PSM_SINGLE_LINE;
    const std::lock_guard lock(mutex_);
    const OneThread one_thread;
    const auto width = static_cast<int>(image.width);
    // The text is dark, so a second try of each line as a negative is wasted.
    TESSERACT(TessBaseAPISetVariable)(api_.get(), "tessedit_do_invert", "0");
    TESSERACT(TessBaseAPISetPageSegMode)(api_.get(), mode);
    TESSERACT(TessBaseAPISetImage)
    (api_.get(), image.bytes.data(), width, static_cast<int>(image.height), 1, width);
    const std::shared_ptr<ETEXT_DESC> monitor(TESSERACT(TessMonitorCreate)(),
                                              TESSERACT(TessMonitorDelete));
    TESSERACT(TessMonitorSetCancelThis)(monitor.get(), const_cast<Observer*>(&observer));
    TESSERACT(TessMonitorSetCancelFunc)
    (monitor.get(),
     [](void* watcher, int) { return is_cancelled(*static_cast<const Observer*>(watcher)); });
    const bool has_failed = TESSERACT(TessBaseAPIRecognize)(api_.get(), monitor.get()) != 0;
    stop_if_cancelled(observer);
    if (has_failed)
      fail(ErrorCode::input, "Tesseract cannot read an image of ", image.width, " by ",
           image.height, " pixels");
    std::vector<RecognisedWord> words = collect();
    part_neighbours(words);
    TESSERACT(TessBaseAPIClear)(api_.get());
    return words;
  }

 private:
  static Word word_at(TessResultIterator* result) {
    const std::unique_ptr<const char, decltype(&TessDeleteText)> text(
        TESSERACT(TessResultIteratorGetUTF8Text)(result, tesseract::RIL_WORD),
        TESSERACT(TessDeleteText));
    std::array<int, 4> edges{};
    TESSERACT(TessPageIteratorBoundingBox)
    (TESSERACT(TessResultIteratorGetPageIterator)(result), tesseract::RIL_WORD, edges.data(),
     &edges[1], &edges[2], &edges[3]);
    // It marks each change of direction, which logical order does not need.
    const std::string plain =
        replace_all(replace_all(valid_utf8(text ? text.get() : ""), "\u200E", ""), "\u200F", "");
    const auto edge = [&](std::size_t i) { return static_cast<double>(edges[i]); };
    return {std::string(trim(plain)),
            edge(0),
            edge(1),
            edge(2),
            edge(3),
            TESSERACT(TessResultIteratorConfidence)(result, tesseract::RIL_WORD) / 100};
  }

  std::vector<RecognisedWord> collect() const {
    const std::unique_ptr<TessResultIterator, decltype(&TessResultIteratorDelete)> result(
        TESSERACT(TessBaseAPIGetIterator)(api_.get()), TESSERACT(TessResultIteratorDelete));
    std::vector<RecognisedWord> words;
    if (!result) return words;
    const TessPageIterator* place = TESSERACT(TessResultIteratorGetPageIterator)(result.get());
    bool starts_line = true;
    do {
      starts_line = starts_line ||
                    TESSERACT(TessPageIteratorIsAtBeginningOf)(place, tesseract::RIL_TEXTLINE) != 0;
      Word word = word_at(result.get());
      if (word.text.empty()) continue;
      std::array<int, 4> ends{};
      TESSERACT(TessPageIteratorBaseline)
      (place, tesseract::RIL_WORD, ends.data(), &ends[1], &ends[2], &ends[3]);
      words.push_back(
          {std::move(word), (ends[1] + ends[3]) / 2.0, std::exchange(starts_line, false)});
    } while (TESSERACT(TessResultIteratorNext)(result.get(), tesseract::RIL_WORD) != 0);
    return words;
  }

  std::shared_ptr<TessBaseAPI> api_;
  mutable std::mutex mutex_;
};

}  // namespace

std::vector<std::string> split_languages(const std::string& languages) {
  std::vector<std::string> names;
  std::istringstream list(replace_all(languages, ",", "+"));
  for (std::string name; std::getline(list, name, '+');) names.emplace_back(trim(name));
  return names;
}

std::unique_ptr<Engine> load_tesseract(const std::string& languages) {
  return std::make_unique<Tesseract>(languages);
}

std::string tesseract_library_file() { return library().file(); }

const std::set<std::string>& tesseract_languages() {
  static const std::set<std::string> installed = [] {
    const std::shared_ptr<TessBaseAPI> api = new_api();
    TESSERACT(TessBaseAPIInit3)(api.get(), nullptr, "");  // Loads none, but finds their folder.
    char** names = TESSERACT(TessBaseAPIGetAvailableLanguagesAsVector)(api.get());
    std::set<std::string> found;
    for (char** name = names; *name != nullptr; ++name) found.insert(*name);
    TESSERACT(TessDeleteTextArray)(names);
    return found;
  }();
  return installed;
}

}  // namespace hushpage::ocr
