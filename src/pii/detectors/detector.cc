#include "pii/detectors/detector.h"

#include "models/gliner2/model.h"
#include "models/token_classifier/model.h"

namespace hushpage::pii {

bool is_detector(const std::filesystem::path& checkpoint) {
  return gliner2::is_gliner2(checkpoint) ||
         encoder::family_of(Config::of_file(checkpoint / "config.json"));
}

hub::Needs detector_needs() {
  return {{gliner2::kEncoderConfigFile, "tokenizer_config.json", "tokenizer.json", "vocab.txt"},
          [](const std::filesystem::path& folder) {
            if (gliner2::is_gliner2(folder)) {
              gliner2::read_config(folder);
            } else {
              token_classifier::read_config(folder);
            }
          }};
}

std::unique_ptr<Detector> load_detector(const std::filesystem::path& checkpoint,
                                        const Policy& policy, Compute compute,
                                        const SharedModels& store) {
  return (gliner2::is_gliner2(checkpoint) ? load_gliner2_detector : load_tagging_detector)(
      checkpoint, policy, compute, store);
}

}  // namespace hushpage::pii
