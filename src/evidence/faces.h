#pragma once

#include <map>

#include "evidence/evidence.h"
#include "image/page_source.h"

namespace hushpage::evidence {

/// The files of models/yunet, which the build puts into the library.
const std::map<std::string_view, std::string_view>& face_model_files();

/// Each head with its hair and ears, on the page as displayed.
std::vector<Quad> find_faces(const PageImage& page, const Evidence& evidence);

}  // namespace hushpage::evidence
