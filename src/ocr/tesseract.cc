#include "ocr/tesseract.h"

#include <algorithm>
#include <sstream>

#include "ocr/tesseract_library.h"
#include "sandbox/scope.h"
#include "text/unicode.h"

namespace hushpage {

template <>
inline constexpr auto sandbox::kLast<ocr::Segmentation> = ocr::Segmentation::line;
HUSHPAGE_MEMBERS(ocr::TesseractSetup, library_file, languages);
template <>
struct sandbox::Members<ocr::RecognisedWord> {
  static auto of(auto& word) {
    return std::tie(word.text, word.left, word.top, word.right, word.bottom, word.confidence,
                    word.baseline, word.starts_line);
  }
};

namespace ocr {
namespace {

using sandbox::Message;

const TesseractSetup& setup() {
  static const TesseractSetup found = sandbox::is_on()
                                          ? sandbox::Worker({"ocr"}).ask({}).take<TesseractSetup>()
                                          : find_tesseract_here();
  return found;
}

[[noreturn]] void refuse_language(const std::string& name) {
  std::string known;
  for (const std::string& other : tesseract_languages()) known += " " + other;
  fail(ErrorCode::model, "Tesseract has no data for the language \"", name,
       "\". On Debian: apt install tesseract-ocr-", replace_all(name, "_", "-"),
       ". Installed:", known.empty() ? " none" : known);
}

// Loading a language takes as long as reading a few lines. So these workers, which are given
// nothing but pixels, outlive a job.
class TesseractWorkers final : public Engine {
 public:
  explicit TesseractWorkers(const std::string& languages) : role_{"ocr", languages} {}

  const char* name() const override { return "tesseract"; }

  std::vector<RecognisedWord> read(const GreyImage& image, Segmentation segmentation, double letter,
                                   const Observer&) const override {
    auto words = sandbox::Pool::Lease(workers_, role_)
                     ->ask(Message::of(image, segmentation, letter))
                     .take<std::vector<RecognisedWord>>();
    const Box whole{0, 0, static_cast<double>(image.width), static_cast<double>(image.height)};
    for (const RecognisedWord& word : words) {
      sandbox::require(!word.text.empty() &&
                       std::min({word.left, word.top, word.right, word.bottom}) >= 0 &&
                       std::max(word.left, word.right) <= whole.right &&
                       std::max(word.top, word.bottom) <= whole.bottom);
    }
    sandbox::require(words.empty() || words.front().starts_line);
    return words;
  }

 private:
  sandbox::Role role_;
  mutable sandbox::Pool workers_;
};

}  // namespace

std::vector<std::string> split_languages(const std::string& languages) {
  std::vector<std::string> names;
  std::istringstream list(replace_all(languages, ",", "+"));
  for (std::string name; std::getline(list, name, '+');) names.emplace_back(trim(name));
  return names;
}

std::unique_ptr<Engine> load_tesseract(const std::string& languages) {
  // Tesseract itself would go on without a missing language, and read its script as noise.
  for (const std::string& name : split_languages(languages)) {
    if (!tesseract_languages().contains(name)) refuse_language(name);
  }
  if (!sandbox::is_on()) return load_tesseract_here(split_languages(languages));
  return std::make_unique<TesseractWorkers>(languages);
}

std::string tesseract_library_file() { return setup().library_file; }

const std::set<std::string>& tesseract_languages() {
  static const std::set<std::string> installed(setup().languages.begin(), setup().languages.end());
  return installed;
}

sandbox::Service tesseract_service(const std::string& languages) {
  if (languages.empty())
    return {[found = find_tesseract_here()](Message&, sandbox::Channel&) {
      return Message::of(found);
    }};
  const std::shared_ptr<const Engine> engine = load_tesseract_here(split_languages(languages));
  return {[engine](Message& question, sandbox::Channel&) {
    const auto image = question.take<GreyImage>();
    const auto segmentation = question.take<Segmentation>();
    return Message::of(engine->read(image, segmentation, question.take<double>(), {}));
  }};
}

}  // namespace ocr
}  // namespace hushpage
