#include "server/docling_order.h"

#include <unicode/locid.h>

#include <regex>
#include <set>

#include "base/base64.h"
#include "server/json_body.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

// The oldest for which docling-serve writes, too.
constexpr int kOldestSchema = 5;

int newest_schema_of(const std::string& header) {
  static const std::regex kVersion(R"((\d{1,4})\.(\d{1,4})\.\d{1,4})");
  if (header.empty()) return 0;
  std::smatch version;
  if (header.size() > 20 || !std::regex_match(header, version, kVersion))
    throw Refusal(422, "Accept-Docling-Document-Version must be such as 1.10.0");
  const std::pair numbers(std::stoi(version[1]), std::stoi(version[2]));
  if (numbers < std::pair(1, kOldestSchema))
    throw Refusal(
        422, concat("the oldest DoclingDocument that can be written is 1.", kOldestSchema, ".0"));
  return numbers.first > 1 ? 0 : numbers.second;
}

// docling has tags such as "de" or "zh-Hant", and for some of its engines other names.
std::string tesseract_name_of(const std::string& given) {
  static const std::map<std::string, std::string> kOthers = {
      {"ch_sim", "chi_sim"}, {"ch_tra", "chi_tra"}, {"chinese", "chi_sim"}, {"english", "eng"}};
  if (const auto other = kOthers.find(given); other != kOthers.end()) return other->second;
  if (given.size() != 2 && given.find('-') != 2) return given;
  icu::Locale locale(given.c_str());
  UErrorCode status = U_ZERO_ERROR;
  locale.addLikelySubtags(status);
  const std::string name = locale.getISO3Language();
  if (name == "zho") return std::string_view(locale.getScript()) == "Hant" ? "chi_tra" : "chi_sim";
  return name.empty() ? given : name;
}

bool is_set(const jobs::Options& form, const std::string& name) {
  return jobs::checked_value({jobs::Kind::flag}, '"' + name + '"', form.text(name, "false")) ==
         "true";
}

double seconds_of(const jobs::Options& form) {
  if (!form.has("document_timeout")) return 0;
  const Json seconds = Json::parse(form.text("document_timeout"), nullptr, false);
  if (!seconds.is_number() || seconds <= 0)
    fail(ErrorCode::usage, "\"document_timeout\" must be a number of seconds above 0");
  return seconds;
}

MemoryFile file_of(const Setting& source) {
  if (source["url"] || (source["kind"] && source["kind"].text() != "file"))
    throw Refusal(422, "this server never fetches anything. Send a source of the kind \"file\".");
  std::string encoded = source["base64_string"].text();
  std::erase_if(encoded, [](char byte) { return byte == '\n' || byte == '\r'; });
  return {without_folders(source["filename"].text()),
          with_context("cannot use base64_string", [&] { return decode_base64(encoded); })};
}

// Gives the call the fields and the files that a form would have.
void read_sources(Call& call) {
  const Setting body = json_body_of(call);
  call.body = {};
  refuse_policy(call, body);
  for (const auto& [key, prefix] :
       {std::pair{"options", ""}, {"convert_options", ""}, {"chunking_options", "chunking_"}}) {
    for (const Setting& option : body[key].members())
      add_as_option(prefix + option.key(), option, call.fields);
  }
  add_as_option("target_type", body["target"]["kind"], call.fields);
  for (const char* name : {"callbacks", "include_converted_doc"})
    add_as_option(name, body[name], call.fields);
  for (const char* key : {"sources", "file_sources", "http_sources"}) {
    for (const Setting& source : body[key].items())
      call.uploads.push_back({"files", file_of(source)});
  }
  if (call.uploads.empty()) fail(ErrorCode::usage, "\"sources\" must list a file");
}

// docling's other options choose among its own models, and are passed over.
jobs::Options own_options(const jobs::Options& form) {
  jobs::Options options;
  if (form.has("page_range") && form.list("page_range").size() != 2)
    fail(ErrorCode::usage, "\"page_range\" must be a first and a last page");
  for (const char* name : {"to_formats", "page_range", "image_export_mode"}) {
    for (const std::string& value : form.list(name)) options.add(name, value);
  }
  if (std::ranges::count(options.all("to_formats"), "pdf") > 0)
    fail(ErrorCode::usage, "a PDF comes only from /api/convert");
  std::string languages;
  for (const std::string& language : form.list("ocr_lang")) {
    if (language != "auto")
      languages += (languages.empty() ? "" : "+") + tesseract_name_of(language);
  }
  options.add("lang", languages);
  if (is_set(form, "force_ocr")) options.add("reader", "ocr");
  options.add("password", form.text("pdf_password"));
  options.add("page_break", form.text("md_page_break_placeholder"));
  // That of docling's default embedding model.
  options.add("chunk_tokens", form.text("chunking_max_tokens", "256"));
  return options;
}

}  // namespace

Order order_of(const Service& service, Call& call, bool is_json, bool is_chunking) {
  if (is_json) read_sources(call);
  for (const auto& [name, values] : jobs::Options(call.fields)) {
    constexpr std::string_view kPrefix = "convert_";
    if (!is_chunking || !name.starts_with(kPrefix)) continue;
    for (const std::string& value : values) call.fields.add(name.substr(kPrefix.size()), value);
  }
  refuse_policy(call);
  call.allow_only_files({"files"});
  const jobs::Options& form = call.fields;
  const std::string target = form.text("target_type", "inbody");
  // docling's client asks for presigned_url first, and falls back on these words.
  if (target != "inbody" && target != "zip")
    throw Refusal(422, "target_type: input should be 'inbody' or 'zip', not 'presigned_url'");
  if (is_chunking && target == "zip") throw Refusal(422, "chunks come only with the target inbody");
  if (form.has("callbacks")) throw Refusal(422, "this server never calls a URL. Poll it instead.");
  // Only here can a request have referenced pictures, since a zip can hold them.
  const bool is_referenced = form.text("image_export_mode") == "referenced";
  jobs::Options options = own_options(form);
  if (is_referenced) options.set("image_export_mode", "");
  Order order{.files = call.take_files("files"),
              .settings = service.settings_for(jobs::kConvert, options),
              .most_seconds = seconds_of(form),
              .newest_schema = newest_schema_of(call.header("Accept-Docling-Document-Version")),
              .is_chunking = is_chunking,
              .includes_raw_text = is_set(form, "chunking_include_raw_text"),
              .includes_document = is_set(form, "include_converted_doc")};
  order.names_languages = options.has("lang");
  order.is_zip = !is_chunking && (target == "zip" || order.files.size() > 1);
  if (is_referenced && !order.is_zip && !is_chunking)
    throw Refusal(422, "referenced pictures need the target_type zip");
  if (is_referenced && order.is_zip)
    order.settings.convert.convert.pictures = PictureMode::referenced;
  return order;
}

void lower_schema(Json& document, int minor) {
  const std::string version = document["version"];
  if (minor == 0 || std::stoi(version.substr(2)) <= minor) return;
  document["version"] = concat("1.", minor, ".0");
  std::set<std::string> run_parts;
  for (const Json& group : document["groups"]) {
    if (group["label"] != "inline") continue;
    for (const Json& child : group["children"]) run_parts.insert(child["$ref"].get<std::string>());
  }
  for (Json& item : document["texts"]) {
    // Before 1.11, a reader puts a space between the parts of a run.
    if (run_parts.contains(item["self_ref"]))
      item["text"] = trim(item["text"].get_ref<std::string&>());
    if (minor >= 10) continue;
    if (item["label"] == "handwritten_text") item["label"] = "text";
    if (item.contains("code_language")) item["code_language"] = "unknown";
  }
  for (Json& picture : document["pictures"]) {
    if (minor < 8) picture.erase("meta");
  }
}

}  // namespace hushpage::server
