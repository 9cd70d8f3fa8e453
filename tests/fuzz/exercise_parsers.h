#pragma once

#include <stdexcept>
#include <string_view>

#include "hushpage/error.h"

namespace hushpage {

/// Gives bytes to each parser that we wrote, and its result to each writer. A parser may refuse
/// them; anything else that goes wrong throws.
void exercise_parsers(std::string_view bytes);
/// The part of that which concerns text files, rules and detectors.
void exercise_text_parsers(std::string_view bytes);
void exercise_decoders(std::string_view bytes);
/// What a worker may send.
void exercise_answers(std::string_view bytes);
/// The same for Office files, mail and HTML, which takes longer.
void exercise_compound(std::string_view bytes);

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

template <typename Work>
void allow_refusal(Work work) {
  try {
    work();
  } catch (const Error& error) {
    require(error.code() != ErrorCode::internal, error.what());
  }
}

}  // namespace hushpage
