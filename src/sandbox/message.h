#pragma once

// What a worker and its parent say to each other. A file may have taken the worker over, so every
// size is checked against the bytes that came, before any memory is taken for it.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/descriptor.h"
#include "base/geometry.h"
#include "base/limits.h"
#include "image/image.h"

namespace hushpage::sandbox {

inline constexpr std::size_t kMostRasterBytes = limits::kImagePixels * RgbaImage::kChannels;

/// Throws the error for a message that no sound worker sends, unless `is_sound`.
void require(bool is_sound);

/// An enum travels once its last value is stated here.
template <typename Enum>
inline constexpr std::nullptr_t kLast = nullptr;

/// A struct travels once HUSHPAGE_MEMBERS has listed its members. The list stops compiling when the
/// struct gains one.
template <typename Struct>
struct Members;
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HUSHPAGE_MEMBERS(Struct, ...) \
  template <>                         \
  struct sandbox::Members<Struct> {   \
    static auto of(auto& whole) {     \
      auto& [__VA_ARGS__] = whole;    \
      return std::tie(__VA_ARGS__);   \
    }                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

class Message {
 public:
  /// Pixels are moved out of the values that are not const.
  template <typename... Values>
  static Message of(Values&&... values) {
    Message message;
    message.add(values...);
    return message;
  }
  template <typename... Values>
  void add(Values&&... values) {
    (put(values), ...);
  }

  /// In the order in which they were put.
  template <typename Value>
  Value take() {
    Value value{};
    get(value);
    return value;
  }

  std::string fields;
  std::deque<std::vector<std::uint8_t>> pixels;  ///< Without the white at the ends of rows.
  std::shared_ptr<const Descriptor> file;        ///< Only on the way to a worker.

 private:
  template <typename Value>
  static constexpr bool kIsList = requires(Value list) {
    list.emplace_back();
  };
  template <typename Value>
  static constexpr bool kIsOptional = requires(Value optional) {
    optional.has_value();
  };
  template <typename Value>
  static constexpr bool kIsRaster = requires {
    Value::kChannels;
  };
  template <typename Value>
  static constexpr bool kIsPair = requires(Value pair) {
    pair.second;
  };

  template <typename Given>
  void put(Given& value) {
    using Value = std::remove_const_t<Given>;
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      fields.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      put_bytes(value);
    } else if constexpr (std::is_same_v<Value, std::u32string>) {
      put_letters(value);
    } else if constexpr (std::is_same_v<Value, Binary>) {
      put_bytes(value.bytes);
    } else if constexpr (std::is_same_v<Value, Bytes>) {
      put_file(value);
    } else if constexpr (kIsRaster<Value>) {
      put(value.width);
      put(value.height);
      put_pixels(std::move(value.bytes), value.height);
    } else if constexpr (kIsList<Value>) {
      const std::size_t count = value.size();
      put(count);
      for (auto& element : value) put(element);
    } else if constexpr (kIsOptional<Value>) {
      const bool has_value = value.has_value();
      put(has_value);
      if (value) put(*value);
    } else if constexpr (kIsPair<Value>) {
      put(value.first);
      put(value.second);
    } else {
      std::apply([this](auto&... members) { (this->put(members), ...); },
                 Members<Value>::of(value));
    }
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = take<std::uint8_t>() != 0;
    } else if constexpr (std::is_arithmetic_v<Value>) {
      next_bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
      if constexpr (std::is_floating_point_v<Value>) require(std::isfinite(value));
    } else if constexpr (std::is_enum_v<Value>) {
      using Number = std::make_unsigned_t<std::underlying_type_t<Value>>;
      const auto number = take<Number>();
      require(number <= static_cast<Number>(kLast<Value>));
      value = static_cast<Value>(number);
    } else if constexpr (kIsRaster<Value>) {
      get(value.width);
      get(value.height);
      value.bytes = next_pixels(value.width, value.height, Value::kChannels);
    } else if constexpr (kIsList<Value>) {
      for (std::size_t left = enter_list(); left > 0; --left) get(value.emplace_back());
      --depth_;
    } else if constexpr (kIsOptional<Value>) {
      if (take<bool>()) value = take<typename Value::value_type>();
    } else if constexpr (kIsPair<Value>) {
      get(value.first);
      get(value.second);
    } else {
      std::apply([this](auto&... members) { (this->get(members), ...); },
                 Members<Value>::of(value));
    }
  }
  void get(std::string& text);
  void get(std::u32string& letters);
  void get(Binary& binary);
  void get(Bytes& bytes);

  void put_bytes(std::string_view bytes);
  void put_letters(const std::u32string& letters);
  void put_pixels(std::vector<std::uint8_t> bytes, std::size_t rows);
  void put_file(const Bytes& bytes);
  std::string_view next_bytes(std::size_t count);
  std::vector<std::uint8_t> next_pixels(std::size_t width, std::size_t height,
                                        std::size_t channels);
  /// Gives the number of its elements.
  std::size_t enter_list();

  std::size_t taken_ = 0, depth_ = 0;
};

}  // namespace hushpage::sandbox

namespace hushpage {

HUSHPAGE_MEMBERS(Point, x, y);
HUSHPAGE_MEMBERS(Box, left, top, right, bottom);

}  // namespace hushpage
