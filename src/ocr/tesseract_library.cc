#include "ocr/tesseract_library.h"

#include <tesseract/capi.h>

#include <algorithm>
#include <mutex>
#include <span>
#include <utility>

#include "base/observe.h"
#include "base/platform.h"
#include "base/shared_library.h"
#include "sandbox/scope.h"
#include "text/unicode.h"

namespace hushpage::ocr {
namespace {

std::vector<std::string> library_names() {
  if (const auto chosen = environment("HUSHPAGE_TESSERACT")) return {*chosen};
  const std::string usual = shared_library_name("tesseract", "5");
  std::vector<std::string> names;
  for (const auto& folder : own_folders()) names.push_back((folder / usual).lexically_normal());
  // Tesseract's CMake build, which Fedora uses, puts the minor version into the name.
  for (int minor = 9; minor >= 0; --minor)
    names.push_back(shared_library_name("tesseract", concat("5.", minor)));
  names.insert(names.begin() + std::ssize(own_folders()), usual);
  names.push_back(shared_library_name("tesseract"));
  return names;
}

const SharedLibrary& library() {
  static const SharedLibrary loaded = [] {
    try {
      return SharedLibrary(library_names(),
                           "Tesseract 5 is not installed. On Debian: apt install tesseract-ocr. "
                           "Elsewhere, HUSHPAGE_TESSERACT can name its library");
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
  // A worker's messages go nowhere as it is, and Tesseract 5.5 crashes if it cannot open this file.
  if (!sandbox::is_on()) TESSERACT(TessBaseAPISetVariable)(api.get(), "debug_file", "/dev/null");
  return api;
}

// Where languages may lie, the first choice first. An empty name stands for Tesseract's own folder.
// The wheel's Tesseract is Debian's, whose own folder other systems do not have.
std::vector<std::string> data_folders() {
  std::vector<std::string> folders = {""};
  if (environment("TESSDATA_PREFIX")) return folders;
  std::error_code ignored;
  for (const auto& own : own_folders()) {
    if (exists(own / "tessdata", ignored))
      return {own / "tessdata", "", "/usr/share/tessdata", "/usr/share/tesseract/tessdata"};
  }
  return folders;
}

std::vector<std::string> languages_in(const std::string& folder) {
  if (std::error_code ignored; !folder.empty() && !std::filesystem::exists(folder, ignored))
    return {};
  const std::shared_ptr<TessBaseAPI> api = new_api();
  TESSERACT(TessBaseAPIInit3)(api.get(), folder.c_str(), "");  // Loads none, but finds the folder.
  char** names = TESSERACT(TessBaseAPIGetAvailableLanguagesAsVector)(api.get());
  std::vector<std::string> found;
  for (char** name = names; *name != nullptr; ++name) found.emplace_back(*name);
  TESSERACT(TessDeleteTextArray)(names);
  return found;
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
  explicit Tesseract(const std::vector<std::string>& languages) : api_(new_api()) {
    std::string chosen;
    for (const std::string& name : languages) chosen += (chosen.empty() ? "" : "+") + name;
    const OneThread one_thread;
    for (const std::string& folder : data_folders()) {
      const std::vector<std::string> there = languages_in(folder);
      const auto is_there = [&](const std::string& name) {
        return std::ranges::count(there, name) > 0;
      };
      if (std::ranges::all_of(languages, is_there) &&
          TESSERACT(TessBaseAPIInit3)(api_.get(), folder.c_str(), chosen.c_str()) == 0)
        return;
    }
    fail(ErrorCode::model, "Tesseract cannot load its data for ", chosen,
         languages.size() > 1 ? ", which must lie in one folder" : "");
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

TesseractSetup find_tesseract_here() {
  TesseractSetup setup{library().file()};
  for (const std::string& folder : data_folders())
    std::ranges::move(languages_in(folder), std::back_inserter(setup.languages));
  return setup;
}

std::unique_ptr<Engine> load_tesseract_here(const std::vector<std::string>& languages) {
  return std::make_unique<Tesseract>(languages);
}

}  // namespace hushpage::ocr
