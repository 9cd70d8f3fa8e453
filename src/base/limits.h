#pragma once

#include <cstddef>
#include <cstdint>

// Stated in docs/command-line.md. Each is checked before the memory that it guards is taken.
namespace hushpage::limits {

inline constexpr std::uint64_t kFileBytes = std::uint64_t{2} << 30;
/// DoclingDocument JSON and DocTags are parsed whole, so they get a lower limit.
inline constexpr std::uint64_t kMarkupBytes = std::uint64_t{256} << 20;
inline constexpr int kPages = 10'000;
inline constexpr std::uint64_t kImagePixels = 150'000'000;
inline constexpr std::uint64_t kImageSide = 65'535;
/// A larger PDF page is rendered at a lower resolution, not refused.
inline constexpr double kRenderPixels = 4096.0 * 4096.0;
inline constexpr int kPageCharacters = 500'000;  ///< In a PDF's text layer.
inline constexpr std::size_t kTableCells = 1'000'000;
inline constexpr std::size_t kNesting = 64;
/// How much larger a file may get when it and the files in it are unpacked.
inline constexpr std::uint64_t kInflatedBytes = std::uint64_t{1} << 30;
inline constexpr std::size_t kFileDepth = 8;  ///< Of files within files.
inline constexpr std::size_t kNestedFiles = 1'000'000;
inline constexpr std::size_t kArchiveEntries = 50'000;
inline constexpr std::size_t kMailParts = 10'000;
inline constexpr std::size_t kXmlDepth = 200;
inline constexpr std::size_t kXmlNodes = 10'000'000;    ///< Of one part, but for a sheet's rows.
inline constexpr std::size_t kSheetCells = 20'000'000;  ///< That are held at once.
/// The memory of one worker, which reads one file or page at a time.
inline constexpr std::uint64_t kWorkerBytes = std::uint64_t{4} << 30;
inline constexpr std::size_t kLabelCharacters = 300;  ///< Of a bar's label, and of a reason.
inline constexpr int kThreads = 256;
inline constexpr int kBatch = 64;
inline constexpr int kTokens = 1'000'000;

/// Text files are streamed. These hold for a CSV row or a JSON string, and for what is read whole.
inline constexpr std::size_t kValueBytes = std::size_t{16} << 20;
/// Attention takes the square of a window's tokens, so GLiNER2's windows end early at this many,
/// and it reads only the start of a longer word.
inline constexpr std::size_t kDetectorWindowTokens = 4096;
inline constexpr std::size_t kDetectorWordBytes = 2048;
inline constexpr std::size_t kSchemaTokens = 16'384;

}  // namespace hushpage::limits
