#include <libheif/heif.h>

#include <algorithm>
#include <vector>

#include "base/fail.h"
#include "base/platform.h"
#include "base/shared_library.h"
#include "codecs/decoders.h"

namespace hushpage::codecs {
namespace {

// Loaded at run time, because distributions link libheif to GPL codecs.
struct Libheif {
  SharedLibrary library{{shared_library_name("heif", "1")},
                        "reading HEIC needs libheif. On Debian: apt install libheif1"};
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define HUSHPAGE_HEIF(name) decltype(&heif_##name) name = library["heif_" #name]
  HUSHPAGE_HEIF(context_alloc);
  HUSHPAGE_HEIF(context_free);
  HUSHPAGE_HEIF(context_read_from_memory_without_copy);
  HUSHPAGE_HEIF(context_get_number_of_top_level_images);
  HUSHPAGE_HEIF(context_get_list_of_top_level_image_IDs);
  HUSHPAGE_HEIF(context_get_image_handle);
  HUSHPAGE_HEIF(image_handle_get_width);
  HUSHPAGE_HEIF(image_handle_get_height);
  HUSHPAGE_HEIF(image_handle_release);
  HUSHPAGE_HEIF(decode_image);
  HUSHPAGE_HEIF(image_get_width);
  HUSHPAGE_HEIF(image_get_height);
  HUSHPAGE_HEIF(image_get_bits_per_pixel);
  HUSHPAGE_HEIF(image_get_plane_readonly);
  HUSHPAGE_HEIF(image_release);
#undef HUSHPAGE_HEIF
};

const Libheif& heif() {
  static const Libheif loaded;
  return loaded;
}

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(const Object*)>;

void check(const heif_error& error) {
  if (error.code != heif_error_Ok)
    fail(ErrorCode::input, "the HEIC cannot be decoded: ", error.message);
}

class HeicFile final : public PageSource {
 public:
  explicit HeicFile(Bytes file)
      : file_(std::move(file)), context_(heif().context_alloc(), heif().context_free) {
    check(heif().context_read_from_memory_without_copy(context_.get(), file_.data(), file_.size(),
                                                       nullptr));
    const int count = heif().context_get_number_of_top_level_images(context_.get());
    check_page_count(count);
    ids_.resize(count);
    heif().context_get_list_of_top_level_image_IDs(context_.get(), ids_.data(), count);
  }

  int page_count() const override { return static_cast<int>(ids_.size()); }

  // The library applies the container's rotation. EXIF only repeats it, so that is not read.
  PageImage draw(int index, const Rendering& rendering) override {
    return as_displayed(flatten(decode(ids_[index]), rendering.ground), {});
  }

 private:
  RgbaImage decode(heif_item_id id) const {
    heif_image_handle* handle = nullptr;
    check(heif().context_get_image_handle(context_.get(), id, &handle));
    const Owned<heif_image_handle> handle_owner(handle, heif().image_handle_release);
    check_image_size(heif().image_handle_get_width(handle), heif().image_handle_get_height(handle));

    heif_image* image = nullptr;
    check(heif().decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGBA,
                              nullptr));
    const Owned<heif_image> image_owner(image, heif().image_release);
    int stride = 0;
    const std::uint8_t* rows =
        heif().image_get_plane_readonly(image, heif_channel_interleaved, &stride);
    if (rows == nullptr || heif().image_get_bits_per_pixel(image, heif_channel_interleaved) != 32) {
      fail(ErrorCode::input, "libheif cannot give this HEIC's pixels in 8 bits");
    }
    RgbaImage pixels(heif().image_get_width(image, heif_channel_interleaved),
                     heif().image_get_height(image, heif_channel_interleaved));
    for (std::size_t y = 0; y < pixels.height; ++y)
      std::copy_n(rows + y * stride, pixels.width * 4, pixels.at(0, y));
    return pixels;
  }

  Bytes file_;
  std::unique_ptr<heif_context, void (*)(heif_context*)> context_;
  std::vector<heif_item_id> ids_;
};

}  // namespace

std::string heif_library_file() {
  // It reads its decoders' plug-ins now. Releases before 1.13 have neither.
  if (void* init = heif().library.find("heif_init"))
    reinterpret_cast<decltype(&heif_init)>(init)(nullptr);
  return heif().library.file();
}

std::unique_ptr<PageSource> open_heic(const Bytes& file) {
  return std::make_unique<HeicFile>(file);
}

}  // namespace hushpage::codecs
