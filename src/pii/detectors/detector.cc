#include "pii/detectors/detector.h"

#include <algorithm>

#include "document/passage.h"
#include "models/gliner2/model.h"

namespace hushpage::pii {

bool is_detector(const std::filesystem::path& checkpoint) {
  return gliner2::is_gliner2(checkpoint) ||
         encoder::family_of(Config::of_file(checkpoint / kConfigFile));
}

void detector_needs(const std::filesystem::path& folder, const hub::Obtain& obtain) {
  if (holds_adapter(folder)) {
    obtain({kConfigFile});
    obtain({kReadingFile});
    return;
  }
  obtain({"tokenizer_config.json"});
  obtain({"tokenizer.json", "vocab.txt"});
  if (gliner2::is_gliner2(folder)) {
    obtain({gliner2::kEncoderConfigFile});
    gliner2::read_config(folder);
  } else {
    // An adapter's base is any encoder, so the head is checked when the model loads.
    encoder::read_config(Config::of_file(folder / kConfigFile));
  }
}

std::unique_ptr<Detector> load_detector(const Checkpoint& checkpoint, const Policy& policy,
                                        Compute compute, const SharedModels& store) {
  LoadDetector* load = gliner2::is_gliner2(checkpoint.folder)      ? load_gliner2_detector
                       : checkpoint.adapter.contains(kReadingFile) ? load_layout_detector
                                                                   : load_tagging_detector;
  return load(checkpoint, policy, compute, store);
}

std::string as_prose(std::string text) {
  std::ranges::replace(text, kCellEnd, ';');
  std::ranges::replace(text, kRowEnd, '.');
  std::ranges::replace(text, '\f', ' ');  // BERT's tokenizer would drop it, and join two words.
  std::ranges::replace(text, '\v', ' ');
  return text;
}

}  // namespace hushpage::pii
