#pragma once

// Leaving of a Word part what its reader sees.

#include "sources/compound/format.h"
#include "sources/office/word/styles.h"

namespace hushpage::office {

/// Accepts all tracked changes, and unwraps content controls and tags.
void accept_changes(Element& part, sources::Omissions& omissions);

/// Removes text that is marked as hidden, is tiny, or has the colour of its ground. With
/// `has_backdrop`, the page's own ground may be a picture or a shape of any colour.
void drop_hidden_text(Element& part, const WordStyles& styles, bool has_backdrop,
                      sources::Omissions& omissions);

/// Leaves of each field only its result, but for those that count pages. With `keeps_links`, the
/// runs of a link's field get its address, as the attribute "link".
void resolve_fields(Element& part, bool keeps_links, sources::Omissions& omissions);

/// Whether a part lays a picture, a shape or a colour behind the text.
bool has_backdrop(const Element& part);

}  // namespace hushpage::office
