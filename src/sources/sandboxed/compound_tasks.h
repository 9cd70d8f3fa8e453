#pragma once

// What the two halves of compound.h agree on.

#include <array>

#include "sources/html/web_page.h"
#include "sources/mail/cards.h"
#include "sources/mail/mailbox.h"
#include "sources/mail/message.h"
#include "sources/office/office.h"
#include "sources/sandboxed/compound.h"
#include "sources/sandboxed/compound_members.h"
#include "sources/text/text_document.h"
#include "sources/zip/archive.h"

namespace hushpage::sources {

/// A format travels as its index here.
inline constexpr std::array kCompoundFormats = {
    &office::kWordFormat, &office::kExcelFormat, &office::kPowerPointFormat,
    &kArchiveFormat,      &mail::kMessageFormat, &mail::kMailboxFormat,
    &mail::kCardsFormat,  &kWebPageFormat,       &kTextDocumentFormat};

/// What a worker is asked to do with a file.
enum class CompoundTask { look_inside, digest_pdf, rebuild, restore, audit, read };

/// What it asks meanwhile.
enum class CompoundQuestion { input, write, edits, rewrite, blocks, picture };

/// `contents_of`, in this process.
Contents look_inside(const Input& container);
/// `read_saved_pdf`, in this process.
SavedPdf digest_pdf(const Input& pdf);

}  // namespace hushpage::sources

namespace hushpage {

template <>
inline constexpr auto sandbox::kLast<sources::CompoundTask> = sources::CompoundTask::read;
template <>
inline constexpr auto sandbox::kLast<sources::CompoundQuestion> =
    sources::CompoundQuestion::picture;
HUSHPAGE_MEMBERS(sources::Contents, extension, inflated_bytes);
HUSHPAGE_MEMBERS(sources::SavedPdf, texts, drawing);

}  // namespace hushpage
