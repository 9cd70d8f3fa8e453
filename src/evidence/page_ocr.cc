#include "evidence/page_ocr.h"

#include "base/limits.h"
#include "evidence/skew.h"
#include "hushpage/error.h"
#include "image/warp.h"
#include "ocr/tesseract.h"
#include "text/language.h"

namespace hushpage::evidence {
namespace {

// Tesseract does best on letters of 16 to 48 pixels.
double zoom_for(const GreyImage& image, double letter) {
  const double wanted = letter < 15 ? std::min(20 / letter, 4.0) : letter > 48 ? 32 / letter : 1;
  return std::min(wanted,
                  std::max(std::sqrt(limits::kRenderPixels / extent_of(image).area()), 1.0));
}

bool has_persian() try { return ocr::tesseract_languages().contains("fas"); } catch (const Error&) {
  return false;  // Another engine may do without Tesseract.
}

struct Way {
  double angle = 0;
  Recogniser recogniser;
  double promise = 0;  // From a trial of a few lines.
};

// Chooses a page's angle and script. A trial of a few lines is quick, but can mislead. So a way is
// taken only once it has read most of the page, or more than the other promising ways have.
class WayFinder {
 public:
  WayFinder(std::function<Sheet(double)> sheet_at, std::vector<Recogniser> recognisers,
            const Observer& observer)
      : sheet_at_(std::move(sheet_at)), recognisers_(std::move(recognisers)), observer_(observer) {}

  /// `angles` are those that the lines may have, the likeliest first.
  SheetReader find(const std::vector<double>& angles, bool may_be_upside_down) && {
    constexpr double kPromising = 0.6;
    constexpr double kHopeless = 0.45;
    constexpr std::size_t kMostReadings = 3;
    std::vector<Way> ways;
    for (const double angle : angles) {
      for (const double turn : {0, 180}) {
        if (turn != 0 && !may_be_upside_down) continue;
        for (const Recogniser& recogniser : recognisers_) {
          const Way way{angle + turn, recogniser,
                        try_lines(sheet(angle), recogniser, turn != 0, observer_)};
          if (way.promise < kPromising) {
            ways.push_back(way);
          } else if (reads_most(way)) {
            return std::move(*best_);
          }
        }
      }
    }
    // The plainest way is always read, since a trial may have met only handwriting.
    std::ranges::stable_sort(ways, std::greater(), [&](const Way& way) {
      return way.promise + (is_plainest(way) ? 1 : 0);
    });
    for (std::size_t i = 0; i < std::min(ways.size(), kMostReadings); ++i) {
      if ((best_ && !is_plainest(ways[i]) &&
           ways[i].promise < std::max(kHopeless, best_promise_)) ||
          reads_most(ways[i]))
        break;
    }
    return std::move(*best_);
  }

 private:
  bool is_plainest(const Way& way) const {
    return angle_between(way.angle, 0) < 45 && way.recogniser.engine == recognisers_[0].engine;
  }

  const Sheet& sheet(double angle) {
    if (!sheet_ || angle_between(sheet_->frame.angle, angle) > 0) sheet_ = sheet_at_(angle);
    return *sheet_;
  }

  bool reads_most(const Way& way) {
    constexpr double kMost = 0.5;
    constexpr double kLead = 0.1;
    SheetReader reader(sheet(way.angle), way.recogniser, observer_);
    if (!best_ || reader.share_read() > best_->share_read() + kLead) {
      best_ = std::move(reader);
      best_promise_ = best_->share_read() > kLead ? way.promise : 0;
    }
    return best_->share_read() >= kMost;
  }

  std::function<Sheet(double)> sheet_at_;
  std::vector<Recogniser> recognisers_;
  const Observer& observer_;
  std::optional<Sheet> sheet_;
  std::optional<SheetReader> best_;
  double best_promise_ = 0;  // If it has read anything.
};

// That of its text, if Tesseract has it. A few misread words can look like any language.
std::string language_of(const SheetReader& reader) {
  constexpr std::size_t kFewestBytes = 120;
  const std::string text = reader.text();
  const std::string found = text.size() < kFewestBytes ? "" : hushpage::language_of(text);
  return ocr::tesseract_languages().contains(found) ? found : "eng";
}

}  // namespace

const ocr::Engine& PageOcr::tesseract(const std::string& languages) const {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<ocr::Engine>& engine = tesseracts_[languages];
  if (!engine) engine = ocr::load_tesseract(languages);
  return *engine;
}

std::vector<Recogniser> PageOcr::recognisers(const Known& known, const Observer& observer) const {
  std::unique_lock lock(mutex_);
  if (loader_) preferred_ = loader_(observer);
  loader_ = nullptr;
  lock.unlock();
  const std::string first = languages_.empty() ? "eng" : languages_;
  std::vector all = {preferred_ ? Recogniser{preferred_.get()}
                                : Recogniser{&tesseract(first), first}};
  if (languages_.empty() && !known.is_left_to_right && has_persian())
    all.push_back({&tesseract("fas"), "fas"});
  for (Recogniser& one : all) one.is_thorough = !known.is_figure;
  return all;
}

void PageOcr::read(const GreyImage& levelled, double letter, const Known& known,
                   const Observer& observer, Evidence& evidence) const {
  const auto sheet_at = [&](double angle) {
    return Sheet(levelled, letter, {0, 0, evidence.width, evidence.height},
                 std::remainder(angle, 360), zoom_for(levelled, letter));
  };
  const std::vector<Recogniser> all = recognisers(known, observer);
  std::vector angles = {known.text_angle ? *known.text_angle
                                         : line_angle(marks_of(levelled), letter)};
  if (!known.text_angle) angles.push_back(std::abs(angles[0]) < 45 ? 90 : 0);
  SheetReader reader = angles.size() == 1 && all.size() == 1
                           ? SheetReader(sheet_at(angles[0]), all[0], observer)
                           : WayFinder(sheet_at, all, observer).find(angles, !known.text_angle);
  constexpr double kNothing = 0.08;
  if (!known.text_angle && reader.share_read() < kNothing && reader.sheet().frame.angle != 0)
    reader = SheetReader(sheet_at(0), all[0], observer);  // Nothing says that it is turned.
  const Recogniser& other = reader.recogniser().engine == all[0].engine ? all.back() : all[0];
  if (languages_.empty() && reader.recogniser().languages == "eng") {
    if (const std::string found = language_of(reader); found != "eng")
      reader =
          SheetReader(sheet_at(reader.sheet().frame.angle), {&tesseract(found), found}, observer);
  }
  reader.finish(other, known.em, evidence);
}

}  // namespace hushpage::evidence
