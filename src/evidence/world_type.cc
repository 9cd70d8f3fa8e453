#include "evidence/world_type.h"

#include <cmath>
#include <memory>
#include <mutex>

#include "base/shared_library.h"

namespace hushpage::evidence {
namespace {

// FreeType's FT_Bitmap.
struct Bitmap {
  unsigned rows = 0, width = 0;
  int pitch = 0;
  unsigned char* buffer = nullptr;
  unsigned short greys = 256;
  unsigned char pixel_mode = 2;  // A byte for each pixel.
  unsigned char palette_mode = 0;
  void* palette = nullptr;
};

// Loaded at run time, since only a label that is not ASCII needs it.
struct Pango {
  SharedLibrary library{{"libpangoft2-1.0.so.0", "libpangoft2-1.0.0.dylib"},
                        "a label that is not ASCII needs Pango (in Debian, libpangoft2-1.0-0)"};

#define HUSHPAGE_PANGO(result, name, ...) result (*name)(__VA_ARGS__) = library[#name]
  HUSHPAGE_PANGO(void*, pango_ft2_font_map_new);
  HUSHPAGE_PANGO(void*, pango_font_map_create_context, void*);
  HUSHPAGE_PANGO(void*, pango_layout_new, void*);
  HUSHPAGE_PANGO(void*, pango_font_description_from_string, const char*);
  HUSHPAGE_PANGO(void, pango_font_description_free, void*);
  HUSHPAGE_PANGO(void, pango_layout_set_font_description, void*, const void*);
  HUSHPAGE_PANGO(void, pango_layout_set_text, void*, const char*, int);
  HUSHPAGE_PANGO(int, pango_layout_get_unknown_glyphs_count, void*);
  HUSHPAGE_PANGO(void, pango_layout_get_pixel_size, void*, int*, int*);
  HUSHPAGE_PANGO(void, pango_ft2_render_layout, Bitmap*, void*, int, int);
#undef HUSHPAGE_PANGO

  void* layout = pango_layout_new(pango_font_map_create_context(pango_ft2_font_map_new()));
};

}  // namespace

GreyImage set_world_type(const std::string& text, double height) {
  constexpr double kEmsPerLine = 1.2;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const Pango* pango = nullptr;
  try {
    static const Pango loaded;
    pango = &loaded;
  } catch (const Error& error) {
    fail(ErrorCode::usage, error.what());
  }
  const std::string name = concat("Sans ", std::lround(height / kEmsPerLine), "px");
  const std::unique_ptr<void, void (*)(void*)> font(
      pango->pango_font_description_from_string(name.c_str()), pango->pango_font_description_free);
  pango->pango_layout_set_font_description(pango->layout, font.get());
  pango->pango_layout_set_text(pango->layout, text.c_str(), -1);
  if (pango->pango_layout_get_unknown_glyphs_count(pango->layout) > 0)
    fail(ErrorCode::usage, "no font here has all the letters of \"", text,
         "\". Install one, such as Noto Sans.");
  int columns = 0;
  int rows = 0;
  pango->pango_layout_get_pixel_size(pango->layout, &columns, &rows);
  GreyImage type(std::max(columns, 1), std::max(rows, 1));
  Bitmap bitmap{static_cast<unsigned>(type.height), static_cast<unsigned>(type.width),
                static_cast<int>(type.width), type.bytes.data()};
  pango->pango_ft2_render_layout(&bitmap, pango->layout, 0, 0);
  for (std::uint8_t& tone : type.bytes) tone = 255 - tone;
  return type;
}

}  // namespace hushpage::evidence
