// The C API's part that needs only the core.

#include <variant>

#include "capi/boundary.h"
#include "hushpage/core.h"

using namespace hushpage;
using namespace hushpage::capi;

struct hushpage_model {  // NOLINT(readability-identifier-naming)
  std::variant<core::ImageModel, core::TextModel> model;
};

namespace {

template <typename Model>
hushpage_status open_model(const char* folder, const hushpage_compute* compute,
                           hushpage_model** model, hushpage_result** result) {
  return guarded(result, [&](hushpage_result&) {
    required(model, "model") = nullptr;
    const ReaderOptions chosen = checked_settings(jobs::kSession, options_of(compute)).reader;
    *model = new hushpage_model{
        Model(&required(folder, "folder"), {chosen.threads, chosen.fast, chosen.device})};
  });
}

template <typename Model>
const Model& model_in(const hushpage_model* handle) {
  const Model* model = std::get_if<Model>(&required(handle, "model").model);
  if (model == nullptr) fail(ErrorCode::usage, "an image model reads, and a text model extracts");
  return *model;
}

}  // namespace

hushpage_status hushpage_image_model_open(const char* folder, const hushpage_compute* compute,
                                          hushpage_model** model, hushpage_result** result) {
  return open_model<core::ImageModel>(folder, compute, model, result);
}

hushpage_status hushpage_text_model_open(const char* folder, const hushpage_compute* compute,
                                         hushpage_model** model, hushpage_result** result) {
  return open_model<core::TextModel>(folder, compute, model, result);
}

void hushpage_model_close(hushpage_model* model) { delete model; }

hushpage_status hushpage_model_read(const hushpage_model* model, const hushpage_pixels* pixels,
                                    const char* prompt, size_t max_tokens,
                                    const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const hushpage_pixels image = copy_of(pixels);
    const core::Reading reading =
        model_in<core::ImageModel>(model).read({image.rgb, image.width, image.height, image.stride},
                                               text_of(prompt), max_tokens, observer_of(callbacks));
    out.data = reading.text;
    if (reading.status != PageStatus::complete)
      out.message = concat("the model was stopped: ", name_of(reading.status));
  });
}

hushpage_status hushpage_model_extract(const hushpage_model* model, const char* text, size_t length,
                                       const hushpage_extract_options* options,
                                       const hushpage_callbacks* callbacks,
                                       hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const jobs::Settings settings = checked_settings(jobs::kExtractText, options_of(options));
    if (settings.key != checked_settings(jobs::kExtractText, {}).key)
      fail(ErrorCode::usage, "a model's detector, device and threads are chosen when it is opened");
    out.data = model_in<core::TextModel>(model)
                   .extract(text_of(text, length), settings.extract, observer_of(callbacks))
                   .json;
  });
}
