#include <cstdio>  // jpeglib.h needs FILE, and jerror.h needs jpeglib.h.

#include <jpeglib.h>

#include <jerror.h>

#include <array>
#include <vector>

#include "base/fail.h"
#include "codecs/decoders.h"
#include "codecs/stored_image.h"

namespace hushpage::codecs {
namespace {

constexpr int kMostPadding = 16;  // Some cameras leave a few bytes before a marker.

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    progress_.progress_monitor = on_progress;
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  PageImage read(const Bytes& file) {
    read_header(file);
    const Geometry geometry{orientation(), static_cast<double>(jpeg_.X_density),
                            static_cast<double>(jpeg_.Y_density),
                            jpeg_.density_unit == 2 ? 2.54 : jpeg_.density_unit};
    const bool has_inks = jpeg_.num_components == 4;
    jpeg_.out_color_space = has_inks ? JCS_CMYK : JCS_RGB;

    Image image(jpeg_.image_width, jpeg_.image_height);
    std::vector<std::uint8_t> inks(image.width * 4);
    check([&] {
      jpeg_start_decompress(&jpeg_);
      for (std::size_t y = 0; y < image.height; ++y) {
        JSAMPROW row = has_inks ? inks.data() : image.at(0, y);
        jpeg_read_scanlines(&jpeg_, &row, 1);
        if (has_inks) print_inks(inks, image.at(0, y));
      }
    });
    // Every pixel is there by now, so an error in what follows them is none of ours.
    const auto warning = error_;
    if (!finishes(jump_, [&] { jpeg_finish_decompress(&jpeg_); })) error_ = warning;
    PageImage page = as_displayed(std::move(image), geometry);
    if (error_[0] != 0)
      page.damage = concat("part of the JPEG's image is damaged: ", error_.data());
    return page;
  }

  // PDF has no arithmetic coding, and its readers take three channels for luma and chroma.
  std::optional<StoredImage> store(const Bytes& file) {
    read_header(file);
    if (jpeg_.arith_code != 0 || jpeg_.jpeg_color_space == JCS_RGB) return std::nullopt;
    return StoredImage{.width = jpeg_.image_width,
                       .height = jpeg_.image_height,
                       .channels = jpeg_.num_components,
                       .bytes = {std::string(file.view())},
                       .is_inverted = jpeg_.num_components == 4 && jpeg_.saw_Adobe_marker != 0,
                       .orientation = orientation()};
  }

 private:
  void read_header(const Bytes& file) {
    check([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_.progress = &progress_;
      jpeg_mem_src(&jpeg_, file.data(), file.size());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&jpeg_, TRUE);
    });
    check_image_size(jpeg_.image_width, jpeg_.image_height);
  }

  int orientation() const {
    for (auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view block(reinterpret_cast<const char*>(marker->data),
                                   marker->data_length);
      if (block.starts_with("Exif")) return exif_orientation(block);
    }
    return 0;
  }

  // Adobe's programs store the paper left bare; others store the ink.
  void print_inks(const std::vector<std::uint8_t>& inks, std::uint8_t* rgb) const {
    const auto bare = [&](std::size_t i) {
      return jpeg_.saw_Adobe_marker != 0 ? inks[i] : 255 - inks[i];
    };
    for (std::size_t i = 0; i < inks.size(); i += 4) {
      for (std::size_t c = 0; c < 3; ++c)
        *rgb++ = static_cast<std::uint8_t>((bare(i + c) * bare(i + 3) + 127) / 255);
    }
  }

  template <typename Work>
  void check(const Work& work) {
    if (!finishes(jump_, work))
      fail(ErrorCode::input, "the JPEG cannot be decoded: ", error_.data());
  }

  static void on_error(j_common_ptr jpeg) {
    auto* self = static_cast<JpegReader*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, self->error_.data());
    std::longjmp(self->jump_, 1);
  }

  // After these the library would paint the rest grey, and so drop text silently.
  static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
      on_error(jpeg);
    }
    // Spare bytes within the picture mean that the decoder has lost its place.
    auto* self = static_cast<JpegReader*>(jpeg->client_data);
    const bool is_lost = code == JWRN_EXTRANEOUS_DATA && self->jpeg_.input_scan_number > 0 &&
                         jpeg->err->msg_parm.i[0] > kMostPadding;
    if (level < 0 && (is_lost || code == JWRN_BOGUS_PROGRESSION || code == JWRN_ARITH_BAD_CODE))
      jpeg->err->format_message(jpeg, self->error_.data());
  }

  // A small progressive file can hold thousands of scans, each a pass over the whole image.
  static void on_progress(j_common_ptr jpeg) {
    constexpr int kMostScans = 500;
    auto* self = static_cast<JpegReader*>(jpeg->client_data);
    if (self->jpeg_.input_scan_number <= kMostScans) return;
    std::snprintf(self->error_.data(), self->error_.size(), "it has more than %d scans",
                  kMostScans);
    std::longjmp(self->jump_, 1);
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf jump_{};
  std::array<char, JMSG_LENGTH_MAX> error_{};
};

}  // namespace

PageImage decode_jpeg(const Bytes& file) { return JpegReader().read(file); }

std::optional<StoredImage> stored_jpeg(const Bytes& file) { return JpegReader().store(file); }

}  // namespace hushpage::codecs
