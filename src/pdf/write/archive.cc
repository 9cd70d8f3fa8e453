#include "pdf/write/archive.h"

#include <lcms2.h>

#include "base/fail.h"
#include "pdf/write/syntax.h"
#include "text/unicode.h"

namespace hushpage::pdf {
namespace {

std::string srgb_profile() {
  const std::unique_ptr<void, decltype(&cmsCloseProfile)> profile(cmsCreate_sRGBProfile(),
                                                                  cmsCloseProfile);
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) throw std::bad_alloc();
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  // Its header states when it was made, and equal inputs must give equal files.
  constexpr std::size_t kDateOffset = 24;
  constexpr std::string_view kFirstOf2000("\x07\xD0\0\1\0\1\0\0\0\0\0\0", 12);
  return bytes.replace(kDateOffset, kFirstOf2000.size(), kFirstOf2000);
}

std::string metadata(std::string title) {
  std::erase_if(title, [](unsigned char byte) { return byte < ' '; });
  if (!title.empty()) {
    title = concat(R"(<dc:title><rdf:Alt><rdf:li xml:lang="x-default">)", escape_html(title),
                   "</rdf:li></rdf:Alt></dc:title>");
  }
  return concat(R"(<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/">
<pdfaid:part>2</pdfaid:part><pdfaid:conformance>U</pdfaid:conformance>)",
                title, R"(
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="r"?>)");
}

}  // namespace

std::string add_archive_parts(ObjectFile& file, const std::string& title) {
  const int profile = file.add_deflated("/N 3", srgb_profile());
  const int claim = file.set_stream(file.reserve(), "/Type/Metadata/Subtype/XML", metadata(title));
  return concat("/Metadata ", reference(claim),
                "/OutputIntents[<</Type/OutputIntent/S/GTS_PDFA1/OutputConditionIdentifier(sRGB)"
                "/DestOutputProfile ",
                reference(profile), ">>]",
                title.empty() ? "" : "/ViewerPreferences<</DisplayDocTitle true>>");
}

}  // namespace hushpage::pdf
