// Every option of every front end. To add one, add its row, and run `make options`, which writes it
// into docs/openapi.yaml, Python's types and hushpage.h.

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "jobs/names.h"
#include "jobs/settings.h"
#include "text/unicode.h"

namespace hushpage::jobs {
namespace {

using Rows = std::vector<OptionSpec>;

constexpr unsigned kSearches = kScan | kRedact;
constexpr unsigned kFinds = kSearches | kMask;
constexpr unsigned kExtracts = kExtract | kExtractText;
constexpr unsigned kReadsPages = kConvert | kOcr | kSearches;
constexpr unsigned kReadsText = kExtract | kSearches | kRestore;
constexpr unsigned kReadsFiles = kReadsPages | kReadsText;
constexpr unsigned kRunsModels = kReadsPages | kExtracts | kMask | kServe | kSession;

constexpr unsigned kLocal = kCommandLine | kOneFile | kFolders;
constexpr unsigned kWritesFiles = kCommandLine | kFolders;

Takes flag() { return {}; }
Takes integer(int least, int most) { return {Kind::integer, "N", {}, least, most}; }
Takes fraction() { return {Kind::fraction, "X"}; }
Takes text(const char* placeholder) { return {Kind::text, placeholder}; }
Takes pairs(const char* placeholder) { return Takes{Kind::pair, placeholder}.repeated(); }
Takes path(const char* placeholder) { return {Kind::path, placeholder}; }
Takes secret(const char* variable) { return Takes{Kind::secret, "FILE"}.or_from(variable); }
Takes one_of(std::vector<std::string> choices) { return {Kind::choice, "", std::move(choices)}; }

template <typename Choice>
Takes one_of(const std::map<std::string, Choice>& meanings, std::vector<std::string> choices = {}) {
  for (const auto& [name, meaning] : meanings) choices.push_back(name);
  std::ranges::sort(choices);
  return one_of(std::move(choices));
}

std::pair<std::string, std::string> split_at_equals(std::string_view pair) {
  const std::size_t at = std::min(pair.find('='), pair.size());
  return {std::string(trim(pair.substr(0, at))),
          std::string(trim(pair.substr(std::min(at + 1, pair.size()))))};
}

// Each is "TYPE=VALUE", or a "VALUE" for all types.
std::vector<std::pair<std::string, std::string>> by_type(Given given) {
  std::vector<std::pair<std::string, std::string>> result;
  result.reserve(given.all.size());
  for (const std::string& one : given.all)
    result.push_back(split_at_equals(one.find('=') == std::string::npos ? "all=" + one : one));
  return result;
}

void add_labels(std::vector<Label>& labels, Given given) {
  for (const std::string& one : given.all) {
    auto [name, description] = split_at_equals(one);
    labels.push_back({std::move(name), std::move(description)});
  }
}

void add_pages(Settings& s, const std::string& range) {
  std::string& pages = s.convert.convert.pages;
  pages += (pages.empty() ? "" : ",") + range;
}

void set_page_range(Settings& s, Given given) {
  if (given.all.size() > 2) fail(ErrorCode::usage, "a page range is a first and a last page");
  if (given.all.size() == 1) return add_pages(s, given.text());
  // For no end, docling's programs give the largest number that they have.
  const bool is_open = std::strtod(given.text().c_str(), nullptr) > limits::kPages;
  add_pages(s, given.all.front() + "-" + (is_open ? "" : given.text()));
}

void set_existing(Settings& s, ExistingOutput existing) {
  if (s.batch.existing != ExistingOutput::refuse && s.batch.existing != existing)
    fail(ErrorCode::usage, "existing results are either overwritten or skipped, not both");
  s.convert.existing = s.ocr.existing = s.batch.existing = existing;
}

void set_formats(Settings& s, Given given) {
  for (const std::string& name : given.all) s.convert.formats.push_back(format_named(name));
  s.convert.convert.makes_pdf = std::ranges::count(given.all, "pdf") > 0;
  s.convert.convert.spares_model = s.convert.formats == std::vector{Format::pdf};
}

void set_archival(Settings& s, Given given) {
  s.convert.convert.is_archival = s.batch.pages.is_archival = given.flag();
}

void set_archival_copy(Settings& s, Given given) {
  if (given.flag() && !s.convert.convert.makes_pdf) fail(ErrorCode::usage, "--pdfa needs --to pdf");
  set_archival(s, given);
}

void set_redacted_formats(Settings& s, Given given) {
  s.batch.pages.writes_pages = std::ranges::count(given.all, "pdf") > 0;
  for (const std::string& name : given.all) {
    if (name != "pdf") s.batch.pages.formats.push_back(kFormats.at(name));
  }
}

void add_withheld(Settings& s, Given given) {
  for (const std::string& one : given.all) {
    const auto [what, reason] = split_at_equals(one);
    const std::size_t colon = what.rfind(':');
    const bool has_pages = colon != std::string::npos && colon + 1 < what.size() &&
                           what.find_first_not_of("0123456789,- ", colon + 1) == std::string::npos;
    s.batch.withheld.push_back({has_pages ? what.substr(0, colon) : what,
                                has_pages ? what.substr(colon + 1) : "", reason});
  }
}

void add_covered(Settings& s, Given given) {
  for (const std::string& one : given.all) {
    std::istringstream numbers(replace_all(one, ",", " "));
    numbers.imbue(std::locale::classic());
    for (double& side : s.batch.pages.covered.emplace_back()) numbers >> side;
    if (numbers.fail() || !(numbers >> std::ws).eof())
      fail(ErrorCode::usage, "a rectangle to cover is four numbers: LEFT,TOP,RIGHT,BOTTOM");
  }
}

void set_pictures(Settings& s, Given given) {
  s.convert.convert.pictures = s.batch.pages.pictures = kPictureModes.at(given.text());
}

void set_chunk_limit(Settings& s, Given given, bool counts_tokens) {
  s.convert.convert.chunk_limit =
      s.batch.pages.chunk_limit = {static_cast<std::size_t>(given.integer()), counts_tokens};
}

void set_geometry(Settings& s, Given given) {
  if (given.text() == "compare") {
    s.ocr.options.geometries = {Geometry::buckets, Geometry::natural};
  } else {
    s.convert.convert.geometry = kGeometries.at(given.text());
    s.ocr.options.geometries = {s.convert.convert.geometry};
  }
}

void set_reader(Engines& e, Given given) { e.reader.reader = e.redactor.reader = given.text(); }
void set_ocr(Engines& e, Given given) { e.reader.ocr = e.redactor.ocr = given.text(); }
void set_detectors(Engines& e, Given given) { e.redactor.detectors = given.all; }
void set_policy(Engines& e, Given given) { e.redactor.policy = given.text(); }

// A row is: names, values, jobs, front ends, help, setter. Setters run in the rows' order.
// clang-format off
Rows results() { return {
  {{"output", "o"}, path("DIR"), kReadsFiles, kWritesFiles,
   "The folder for the results. Without it, a single result is printed.",
   [](Settings& s, Given v) {
     s.convert.output_folder = s.ocr.output_folder = s.batch.output_folder = v.text();
   }},
  {{"to", "to_formats"}, one_of(kFormats, {"pdf"}).list(), kConvert, kEverywhere,
   "The format. Default: md, or doctags if raw. pdf makes a scan or a photo searchable.",
   set_formats},
  {{"to"}, one_of({"pdf", "text"}), kOcr, kWritesFiles,
   "Default: text. pdf is the input with its words unseen in their places, to be searched.",
   set_formats},
  {{"to", "to_formats"}, one_of(kFormats, {"pdf"}).list().by_default("pdf"), kRedact, kEverywhere,
   "What a PDF or an image becomes. With pdf, an image stays an image. Any file can become chunks.",
   set_redacted_formats},
  {{"json"}, flag(), kOcr, kCommandLine, "A line of JSON for each image or page.",
   [](Settings& s, Given v) { s.ocr.as_json = v.flag(); }},
  {{"by_page"}, flag(), kConvert, kRequest, "Each of the answer's pages gets the formats too.",
   [](Settings& s, Given v) { s.is_by_page = v.flag(); }},
  {{"existing"}, one_of(kExistingOutputs), kReadsFiles, kFolders,
   "What to do with an existing result. Default: refuse.",
   [](Settings& s, Given v) { set_existing(s, kExistingOutputs.at(v.text())); }},
  {{"overwrite"}, flag(), kReadsFiles, kWritesFiles, "Replace existing results.",
   [](Settings& s, Given v) { if (v.flag()) set_existing(s, ExistingOutput::overwrite); }},
  {{"skip_existing"}, flag(), kReadsFiles, kWritesFiles,
   "Keep existing results, and so resume a folder.",
   [](Settings& s, Given v) { if (v.flag()) set_existing(s, ExistingOutput::skip); }},
  {{"pictures", "image_export_mode"}, one_of(kPictureModes).by_default("placeholder"), kConvert,
   kWritesFiles, "A document's pictures. Referenced ones are saved in NAME_artifacts/.",
   set_pictures},
  {{"pictures", "image_export_mode"}, one_of({"embedded", "placeholder"}).by_default("placeholder"),
   kConvert | kRedact, kEverywhere, "The pictures in Markdown, HTML and JSON.", set_pictures},
  {{"page_break"}, text("TEXT"), kConvert | kRedact, kEverywhere,
   "Stands between pages in Markdown and text, such as \"<!-- page -->\".",
   [](Settings& s, Given v) {
     s.convert.convert.page_break = s.batch.pages.page_break = valid_utf8(v.text());
   }},
  {{"with_text"}, flag(), kScan, kEverywhere,
   "A findings file also holds its input's text and nested pages, for a program that shows them.",
   [](Settings& s, Given v) { s.batch.pages.lists_text = v.flag(); }},
  {{"keep_comments"}, flag(), kScan | kRedact, kEverywhere,
   "Search the comments of Office files and keep them, without their authors.",
   [](Settings& s, Given v) { s.batch.pages.keeps_comments = v.flag(); }},
  {{"report"}, path("FILE"), kConvert, kWritesFiles,
   "Write how each page was read and corrected, as JSON.",
   [](Settings& s, Given v) { s.convert.report = v.text(); }},
  {{"report"}, path("FILE"), kRedact, kLocal,
   "Write what was removed, where and why, as JSON without personal data.",
   [](Settings& s, Given v) { s.batch.report = v.text(); }},
  {{"show_layout"}, flag(), kConvert, kWritesFiles,
   "Also draw each page's blocks, corrections and unread ink, in NAME_layout/.",
   [](Settings& s, Given v) { s.convert.show_layout = v.flag(); }},
  {{"strict"}, flag(), kSearches, kCommandLine,
   "Exit with 8 if a person should look at a file, for whatever reason.",
   [](Settings& s, Given v) { s.is_strict = v.flag(); }},
  {{"strict"}, flag(), kRestore, kCommandLine,
   "Exit with 8 if the vault lacks one of the placeholders.",
   [](Settings& s, Given v) { s.is_strict = v.flag(); }},
}; }

Rows written_pages() { return {
  {{"keep_text"}, flag(), kRedact, kEverywhere,
   "A PDF's pages stay text and drawings where they can, and do not become pictures.",
   [](Settings& s, Given v) { s.batch.pages.keeps_text = v.flag(); }},
  {{"pdfa"}, flag(), kRedact, kEverywhere, "A PDF is written as PDF/A-2.", set_archival},
  {{"pdfa"}, flag(), kConvert, kEverywhere, "A PDF is written as PDF/A-2.", set_archival_copy},
  {{"pdfa"}, flag(), kOcr, kWritesFiles, "A PDF is written as PDF/A-2.", set_archival_copy},
  {{"bar_label"}, pairs("[TYPE=]TEXT"), kRedact, kEverywhere,
   "Write an exemption code on the bars. The text \"placeholder\" writes PERSON_1 and so on.",
   [](Settings& s, Given v) { s.batch.pages.bar_labels = by_type(v); }},
  {{"dpi"}, integer(72, 600).by_default("200"), kRedact, kEverywhere,
   "The resolution of a redacted PDF's pictures.",
   [](Settings& s, Given v) { s.batch.pages.dpi = v.integer(); }},
}; }

Rows release() { return {
  {{"reason"}, pairs("[TYPE=]TEXT"), kRedact, kEverywhere,
   "The ground for removing one type or all. It is written on or beside each bar, and in the log.",
   [](Settings& s, Given v) { s.batch.pages.reasons = by_type(v); }},
  {{"withhold"}, text("FILE[:PAGES][=REASON]").repeated(), kRedact, kEverywhere,
   "Leave out a file, or pages such as 2,5-7. A slip takes their place.", add_withheld},
  {{"cover"}, text("LEFT,TOP,RIGHT,BOTTOM").repeated(), kRedact, kEverywhere,
   "Cover this rectangle on every page: in points from the top left, or in an image's pixels.",
   add_covered},
  {{"log"}, path("FILE"), kRedact, kWritesFiles,
   "List every removal and withheld page with its reason, as CSV without personal data.",
   [](Settings& s, Given v) { s.batch.log = v.text(); }},
  {{"bundle"}, path("FILE"), kRedact, kWritesFiles,
   "Also join the PDFs and images into one PDF, with bookmarks and Bates numbers.",
   [](Settings& s, Given v) { s.batch.bundle = v.text(); }},
  {{"bates"}, text("FIRST"), kRedact, kWritesFiles | kRequest,
   "The bundle's first number, such as HR-000101. Default: 000001.",
   [](Settings& s, Given v) { s.batch.bates = v.text(); }},
}; }

Rows chunks() { return {
  {{"chunk_size"}, integer(20, 1'000'000).by_default("1500"), kConvert | kRedact, kEverywhere,
   "The most characters in a chunk's text.",
   [](Settings& s, Given v) { set_chunk_limit(s, v, false); }},
  {{"chunk_tokens"}, integer(8, 1'000'000), kConvert | kRedact, kEverywhere,
   "In its place, the most tokens of an embedding model, by a generous estimate.",
   [](Settings& s, Given v) { set_chunk_limit(s, v, true); }},
}; }

Rows what_to_find() { return {
  {{"detector"}, path("NAME").repeated().by_default(kDefaultDetector).or_from("HUSHPAGE_DETECTOR"),
   kFinds | kServe, kLocal,
   "The model that finds names: hushpage-pii, gliner2-pii, bert-ner, a folder or a hub id. With "
   "none, the rules work alone.", set_detectors},
  {{"detector"}, one_of({"none"}), kFinds, kRequest,
   "The rules work alone, without the server's detectors.", set_detectors},
  {{"detector"}, path("NAME").by_default(kDefaultExtractor).or_from("HUSHPAGE_DETECTOR"), kExtracts,
   kLocal, "The model: gliner2-pii, hushpage-pii, bert-ner, a folder or a hub id.", set_detectors},
  {{"policy"}, path("NAME"), kFinds | kServe, kLocal,
   "default, hipaa, subject-access, us-court, or a policy file, whose \"never\" lists what must stay.", set_policy},
  {{"policy"}, one_of({"default", "hipaa", "subject-access", "us-court"}), kFinds, kRequest,
   "In place of the server's policy.", set_policy},
  {{"keep_person"}, text("NAME").repeated(), kFinds, kEverywhere,
   "A person who stays, in all forms of the name. A form that could be another's goes, and is flagged.",
   [](Engines& e, Given v) { e.redactor.kept_people = v.all; }},
  {{"term", "deny_list"}, text("TEXT").repeated(), kFinds, kEverywhere,
   "A phrase that goes wherever it stands.",
   [](Engines& e, Given v) { e.redactor.terms = v.all; }},
  {{"operator", "operators"}, pairs("[TYPE=]NAME").list(), kFinds, kEverywhere,
   "placeholder, surrogate (a made-up value), mask, remove, hash or keep, for one type or for all "
   "that go. date=shift moves all dates alike.",
   [](Engines& e, Given v) { e.redactor.operators = by_type(v); }},
  {{"labels"}, pairs("A,B").list(), kFinds, kEverywhere, "Further things for GLiNER2 to find.",
   [](Engines& e, Given v) { add_labels(e.redactor.labels, v); }},
  {{"label"}, pairs("NAME=TEXT"), kFinds, kEverywhere, "One such label, with its description.",
   [](Engines& e, Given v) { add_labels(e.redactor.labels, v); }},
  {{"threshold", "score_threshold"}, fraction(), kFinds, kEverywhere,
   "The least score of a detector's finding, from 0 to 1. Default: the policy's, or the detector's.",
   [](Engines& e, Given v) { e.redactor.threshold = v.fraction(); }},
  {{"findings"}, path("PATH"), kRedact, kWritesFiles,
   "Apply a reviewed findings file of scan, a folder of them or a saved review, and search nothing.",
   [](Settings& s, Given v) { s.batch.pages.findings = v.text(); }},
  {{"labels"}, pairs("A,B").list(), kExtracts, kEverywhere, "The kinds of entity.",
   [](Settings& s, Given v) { add_labels(s.extract.labels, v); }},
  {{"label"}, pairs("NAME=TEXT"), kExtracts, kEverywhere, "One such label, with its description.",
   [](Settings& s, Given v) { add_labels(s.extract.labels, v); }},
  {{"schema"}, {Kind::json, "FILE"}, kExtracts, kEverywhere,
   "Entities, classes, records and relations for GLiNER2, as JSON.",
   [](Settings& s, Given v) { s.extract.schema = v.text(); }},
  {{"threshold", "score_threshold"}, fraction(), kExtracts, kEverywhere,
   "The least score, from 0 to 1. Default: 0.5 for GLiNER2, and 0 for a token classifier.",
   [](Settings& s, Given v) { s.extract.threshold = v.fraction(); }},
  {{"aggregation", "aggregation_strategy"}, one_of(kAggregations).by_default("max"), kExtracts,
   kEverywhere, "How a token classifier's tokens become words.",
   [](Settings& s, Given v) { s.extract.aggregation = kAggregations.at(v.text()); }},
}; }

Rows placeholders() { return {
  {{"vault"}, path("FILE"), kRedact | kRestore, kLocal,
   "The encrypted file that holds each placeholder's original. Restoring needs it.",
   [](Settings& s, Given v) { s.batch.vault = v.text(); }},
  {{"passphrase"}, secret("HUSHPAGE_PASSPHRASE"), kFinds | kRestore | kServe, kLocal,
   "The passphrase of the vault and of hashes.",
   [](Engines& e, Given v) { e.redactor.passphrase = v.text(); }},
  {{"hash_placeholders"}, flag(), kRedact | kMask, kEverywhere,
   "Hashes in place of numbered placeholders, so that separate runs agree.",
   [](Engines& e, Given v) { e.redactor.hashes_placeholders = v.flag(); }},
}; }

Rows text_files() { return {
  {{"format", "from"}, one_of(kTextFormats), kReadsText, kEverywhere,
   "The inputs' format. Default: by the extension.",
   [](Settings& s, Given v) { s.batch.text.format = kTextFormats.at(v.text()); }},
  {{"encoding"}, text("NAME"), kReadsText, kEverywhere,
   "Such as windows-1252. Default: found from the content.",
   [](Settings& s, Given v) { s.batch.text.encoding = v.text(); }},
  {{"field"}, text("NAME").repeated(), kReadsText, kEverywhere,
   "Read only this column or member of each record.",
   [](Settings& s, Given v) { s.batch.text.fields = v.all; }},
}; }

Rows pages() { return {
  {{"pages"}, text("PAGES").repeated(), kConvert, kEverywhere,
   "The pages to read, such as 1-3,7,10-.",
   [](Settings& s, Given v) { for (const std::string& range : v.all) add_pages(s, range); }},
  {{"page_range"}, text("PAGES").repeated(), kConvert, kEverywhere,
   "The same as docling has it: such as 1-3, or two values, a first and a last page.",
   set_page_range},
  {{"password", "pdf_password"}, text("TEXT").or_from("HUSHPAGE_PASSWORD"), kReadsPages,
   kEverywhere, "The password of an encrypted PDF.",
   [](Settings& s, Given v) {
     s.convert.convert.password = s.ocr.options.password = s.batch.pages.password = v.text();
   }},
  {{"reader", "vlm_model"}, path("NAME").by_default(kAutoReader).or_from("HUSHPAGE_READER"),
   kConvert | kServe, kLocal,
   "What converts pages: auto (their own words, and a model where those are not enough), text (no "
   "model), granite-docling, ocr, tesseract, bina, surya, a folder or a hub id.", set_reader},
  {{"reader", "vlm_model"}, path("NAME").by_default(kDefaultTranscriber).or_from("HUSHPAGE_READER"),
   kOcr, kLocal, "ocr (the engine of --ocr), tesseract, bina, surya, granite-docling, a folder or a hub id.", set_reader},
  {{"reader", "vlm_model"}, path("NAME").by_default("text").or_from("HUSHPAGE_READER"), kSearches,
   kLocal, "With text, a page's text layer and OCR are searched. A model, such as granite-docling, "
   "adds its own reading.", set_reader},
  {{"reader", "vlm_model"}, one_of({"model", "ocr", "tesseract", "text"}), kReadsPages, kRequest,
   "What reads pages. \"model\" is the server's, and the default for converting.", set_reader},
  {{"ocr", "ocr_engine"}, path("NAME").by_default("auto").or_from("HUSHPAGE_OCR"),
   kReadsPages | kServe, kLocal,
   "The OCR engine: tesseract, ppocr, or a folder with PP-OCR's two checkpoints. auto is ppocr once "
   "that has been pulled.", set_ocr},
  {{"lang", "ocr_lang"}, text("NAMES"), kReadsPages | kServe, kEverywhere,
   "Tesseract's languages, such as deu or fas+eng. Default: chosen among those installed.",
   [](Engines& e, Given v) {
     e.reader.languages = e.redactor.languages = replace_all(v.text(), ",", "+");
   }},
  {{"prompt"}, text("TEXT").by_default("page"), kConvert, kEverywhere,
   "page, table, formula, code, chart, region:LEFT,TOP,RIGHT,BOTTOM (0 to 500), or a whole "
   "instruction.",
   [](Settings& s, Given v) { s.convert.convert.prompt = v.text(); }},
  {{"raw"}, flag(), kConvert, kEverywhere, "The model's own output, with no repair or check.",
   [](Settings& s, Given v) { s.convert.convert.raw = v.flag(); }},
  {{"max_tokens", "vlm_max_new_tokens"}, integer(1, limits::kTokens), kReadsPages, kEverywhere,
   "The most tokens a page. Default: the reader's own limit.",
   [](Settings& s, Given v) {
     s.convert.convert.max_tokens = s.ocr.options.max_tokens = s.batch.pages.max_tokens =
         static_cast<std::size_t>(v.integer());
   }},
  {{"geometry"}, one_of(kGeometries).by_default("natural"), kConvert, kEverywhere,
   "How bina and surya are shown a page.", set_geometry},
  {{"geometry"}, one_of(kGeometries, {"compare"}).by_default("auto"), kOcr, kCommandLine,
   "How bina and surya are shown an image. compare reads it both ways.", set_geometry},
  {{"geometry"}, one_of(kGeometries).by_default("auto"), kOcr, kEverywhere,
   "How bina and surya are shown an image.", set_geometry},
  {{"pixel_values"}, path("FILE"), kOcr, kCommandLine,
   "In place of an image, a prepared tensor, as raw little-endian FP32.",
   [](Settings& s, Given v) { s.ocr.inputs = {v.text()}; }},
  {{"bucket"}, text("WxH"), kOcr, kCommandLine, "That tensor's canvas, such as 1024x128.",
   [](Settings& s, Given v) { s.ocr.bucket = v.text(); }},
  {{"accept_license"}, flag(), kReadsPages | kServe | kPull, kLocal,
   "Accept the restrictive licence of bina or surya at its first download.",
   [](Settings& s, Given v) { s.accepts_licence = v.flag(); }},
}; }

Rows checkpoints() { return {
  {{"reader", "detector"}, path("MODEL").repeated().by_default(kDefaultReader)
   .or_from("HUSHPAGE_READER"), kPull | kVerify, kCommandLine,
   "A short name, a folder or a hub id, as MODEL is.",
   [](Settings& s, Given v) { s.models = v.all; }},
  {{"against"}, path("FILE"), kVerify, kCommandLine,
   "A recording of the Python reference to compare with.",
   [](Settings& s, Given v) { s.receipt.against = v.text(); }},
  {{"receipt"}, path("FILE"), kVerify, kCommandLine,
   "Where to write the receipt. Default: in the cache.",
   [](Settings& s, Given v) { s.receipt.receipt = v.text(); }},
  {{"overwrite"}, flag(), kVerify, kCommandLine, "Replace an existing receipt.",
   [](Settings& s, Given v) { s.receipt.overwrite = v.flag(); }},
  {{"device"}, one_of(kDevices).by_default("cpu"), kVerify, kCommandLine,
   "gpu checks the GPU, and compares it with the CPU.",
   [](Settings& s, Given v) { s.receipt.device = kDevices.at(v.text()); }},
}; }

Rows serving() { return {
  {{"host"}, text("ADDRESS").by_default("127.0.0.1"), kServe, kCommandLine,
   "The address to listen on. Any but loopback needs a token.",
   [](Settings& s, Given v) { s.server.host = v.text(); }},
  {{"port"}, integer(0, 65'535).by_default("5001"), kServe, kCommandLine,
   "The port, or 0 for any that is free.",
   [](Settings& s, Given v) { s.server.port = v.integer(); }},
  {{"token"}, secret("HUSHPAGE_TOKEN"), kServe, kCommandLine, "The token that clients must send.",
   [](Settings& s, Given v) { s.server.token = v.text(); }},
  {{"allow_host"}, text("NAME").repeated(), kServe, kCommandLine,
   "A name by which clients know the server.",
   [](Settings& s, Given v) { s.server.host_names = v.all; }},
  {{"workers"}, integer(1, 64).by_default("8"), kServe, kCommandLine,
   "Jobs at once, on pages and on text each.",
   [](Settings& s, Given v) { s.server.workers = v.integer(); }},
  {{"queue"}, integer(0, 256).by_default("32"), kServe, kCommandLine,
   "Jobs that may wait, of each kind.",
   [](Settings& s, Given v) { s.server.queue = v.integer(); }},
  {{"max_body"}, integer(1, 2000).by_default("100"), kServe, kCommandLine,
   "The largest request, in MB.",
   [](Settings& s, Given v) { s.server.body_megabytes = v.integer(); }},
  {{"keep_results"}, integer(1, 86'400).by_default("300"), kServe, kCommandLine,
   "Seconds for which a task's result is held.",
   [](Settings& s, Given v) { s.server.result_seconds = v.integer(); }},
}; }

Rows speed() { return {
  {{"device"}, one_of(kDevices).by_default("auto"), kRunsModels, kLocal,
   "Where the models run. auto is a GPU that has passed \"models verify\", or else the CPU.",
   [](Engines& e, Given v) { e.reader.device = e.redactor.device = kDevices.at(v.text()); }},
  {{"threads", "num_threads"}, integer(1, limits::kThreads), kRunsModels, kLocal,
   "Threads for each model, and pages that are read at once. Default: one for each usable CPU.",
   [](Engines& e, Given v) { e.reader.threads = e.redactor.threads = v.integer(); }},
  {{"page_timeout"}, integer(1, 86'400).by_default("60"), kReadsPages | kRestore | kServe, kLocal,
   "Seconds that a page may take, without the models' time, before it counts as failed.",
   [](Settings& s, Given v) {
     s.convert.convert.page_timeout = s.ocr.options.page_timeout = s.batch.pages.page_timeout = v.integer();
   }},
  {{"fast"}, flag(), kRunsModels, kLocal,
   "Rounded arithmetic. It is faster, and may change a token or a score.",
   [](Engines& e, Given v) { e.reader.fast = e.redactor.fast = v.flag(); }},
  {{"batch", "page_batch_size"}, integer(1, limits::kBatch), kConvert | kOcr | kServe, kLocal,
   "Pages or images to decode together. Default: as many as fit 400 MB.",
   [](Engines& e, Given v) { e.reader.batch = v.integer(); }},
  {{"no_draft"}, flag(), kConvert | kOcr | kServe, kLocal,
   "Write one token a step. The result is the same.",
   [](Engines& e, Given v) { e.reader.drafts = !v.flag(); }},
}; }

Rows messages() { return {
  {{"quiet", "q"}, flag(), kReadsFiles | kServe | kPull, kCommandLine,
   "Show only warnings and errors.",
   [](Settings& s, Given v) { s.is_quiet = v.flag(); }},
  {{"timings"}, flag(), kReadsFiles, kCommandLine,
   "Print a line of JSON to standard error as each stage begins.",
   [](Settings& s, Given v) { s.prints_timings = v.flag(); }},
}; }
// clang-format on

Rows all_rows() {
  const std::pair<const char*, Rows> groups[] = {{"Server", serving()},
                                                 {"Checkpoints", checkpoints()},
                                                 {"Results", results()},
                                                 {"Written pages", written_pages()},
                                                 {"A release", release()},
                                                 {"Chunks", chunks()},
                                                 {"What to find", what_to_find()},
                                                 {"Placeholders", placeholders()},
                                                 {"Text files", text_files()},
                                                 {"PDFs and images", pages()},
                                                 {"Speed", speed()},
                                                 {"Messages", messages()}};
  Rows all;
  for (const auto& [heading, rows] : groups) {
    for (const OptionSpec& row : rows) all.emplace_back(row).group = heading;
  }
  return all;
}

}  // namespace

const std::vector<OptionSpec>& option_table() {
  static const Rows kTable = all_rows();
  return kTable;
}

}  // namespace hushpage::jobs
