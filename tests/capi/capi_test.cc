#include <memory>

#include "codecs/encoders.h"
#include "hushpage/hushpage.h"
#include "hushpage/ocr.h"
#include "hushpage/redact.h"
#include "support/tiny_reference.h"

namespace hushpage {
namespace {

using testing::HasSubstr;

const std::string kReader = tiny_checkpoint();
const std::string kDetector = tiny_checkpoint().parent_path() / "tiny-gliner2";
const char* const kLetter = HUSHPAGE_TESTS_DIR "/../samples/letter.pdf";

struct Answer {
  hushpage_status status;
  std::string data, details, message, mapping;
};

template <typename Function, typename... Arguments>
Answer call(Function function, Arguments... arguments) {
  hushpage_result* result = nullptr;
  const hushpage_status status = function(arguments..., &result);
  const std::unique_ptr<hushpage_result, decltype(&hushpage_result_free)> owner(
      result, hushpage_result_free);
  std::size_t length = 0;
  const char* data = hushpage_result_data(result, &length);
  return {status,
          {data, length},
          hushpage_result_details(result),
          hushpage_result_message(result),
          hushpage_result_mapping(result)};
}

hushpage_input input_of(const char* name, std::string_view content = {}) {
  return {sizeof(hushpage_input), name, content.data(), content.size()};
}

class CApi : public testing::Test {
 protected:
  CApi() { call(hushpage_session_open, nullptr, &session); }
  ~CApi() override {
    hushpage_session_close(session);
    hushpage_model_close(model);
  }

  hushpage_session* session = nullptr;
  hushpage_model* model = nullptr;
  const Image page = noise_page({{"width", 70}, {"height", 40}});
  const std::string png = codecs::write_png(page, 0);
};

TEST_F(CApi, GivesTheLibrarysResults) {
  const hushpage_input letter = input_of(kLetter);
  const hushpage_read_options reading{.size = sizeof reading, .reader = "text", .to = "html"};
  EXPECT_EQ(call(hushpage_convert, session, &letter, &reading, nullptr).data,
            Converter({"text"}).convert_file(kLetter).to(Format::html));
  EXPECT_THAT(call(hushpage_ocr, session, &letter, nullptr, nullptr).data, HasSubstr("Ostrander"));

  const float threshold = 0.3F;
  const hushpage_extract_options labels{.size = sizeof labels,
                                        .detector = kDetector.c_str(),
                                        .labels = "person, town",
                                        .threshold = &threshold};
  EXPECT_EQ(call(hushpage_extract, session, "Nuria Velt", 10, &labels, nullptr).data,
            Extractor(kDetector).extract("Nuria Velt", {{{"person"}, {"town"}}, "", 0.3F}).json);
}

TEST_F(CApi, MasksAConversationAndRestoresAStream) {
  const hushpage_redact_options rules{.size = sizeof rules, .detector = "none"};
  const Answer first = call(hushpage_mask, session, "Ms Nuria Velt", 13, nullptr, &rules, nullptr);
  const Answer second =
      call(hushpage_mask, session, "Mr Quill, Velt", 14, first.mapping.c_str(), &rules, nullptr);
  EXPECT_EQ(second.data, "Mr [PERSON_2], [PERSON_1]");

  hushpage_restorer* restorer = nullptr;
  EXPECT_EQ(call(hushpage_restorer_open, "[]", 1, &restorer).status, HUSHPAGE_INPUT_ERROR);
  ASSERT_EQ(call(hushpage_restorer_open, second.mapping.c_str(), 1, &restorer).status, HUSHPAGE_OK);
  EXPECT_EQ(call(hushpage_restorer_add, restorer, "To <PER", 7, 0).data, "To ");
  const Answer last = call(hushpage_restorer_add, restorer, "SON_1> [PERSON_3]", 17, 1);
  EXPECT_EQ(last.data, "Nuria Velt [PERSON_3]");
  EXPECT_EQ(last.status, HUSHPAGE_NEEDS_A_LOOK);
  EXPECT_THAT(last.message, HasSubstr("[PERSON_3]"));
  EXPECT_EQ(call(hushpage_restorer_add, restorer, "", 0, 1).status, HUSHPAGE_USAGE_ERROR);
  hushpage_restorer_close(restorer);
}

TEST_F(CApi, ScansRedactsAndRestores) {
  const ScratchFolder folder;
  const std::string vault = folder.path() / "vault";
  hushpage_redact_options options{.size = sizeof options, .detector = "none"};
  const hushpage_input table = input_of("a.csv", "name,mail\nIlan Morvay,a@example.com\n");
  EXPECT_THAT(call(hushpage_scan, session, &table, &options, nullptr).data, HasSubstr("email"));
  options.passphrase = "a passphrase";
  options.vault = vault.c_str();
  const Answer redacted = call(hushpage_redact, session, &table, &options, nullptr);
  EXPECT_EQ(redacted.data, "name,mail\n[PERSON_1],[EMAIL_1]\n");
  EXPECT_THAT(redacted.details, HasSubstr(R"("verdict":"clean","values":2)"));
  options.detector = nullptr;
  const hushpage_input answer = input_of(nullptr, "Ask [PERSON_1].");
  EXPECT_EQ(call(hushpage_restore, session, &answer, &options, nullptr).data, "Ask Ilan Morvay.");
}

TEST_F(CApi, ADoubtfulResultIsNotOk) {
  const hushpage_redact_options options{.size = sizeof options, .detector = "none"};
  const hushpage_input table =
      input_of("a.csv", "name,town,mail\nIlan Morvay,Leeds,a@example.com\n7,Oren Tal,x,y,z\n");
  const Answer answer = call(hushpage_redact, session, &table, &options, nullptr);
  EXPECT_EQ(answer.status, HUSHPAGE_NEEDS_A_LOOK);
  EXPECT_THAT(answer.data, HasSubstr("[EMAIL_1]"));
  EXPECT_THAT(answer.details, HasSubstr(R"({"reason":"table_row","page":0,"line":3})"));
}

TEST_F(CApi, TakesAnyOptionByName) {
  const hushpage_input note = input_of("a.txt", "Ask Blue Heron, or the wren, at a@example.com.");
  const auto redact = [&](std::vector<const char*> more) {
    more.push_back(nullptr);
    const hushpage_redact_options options{
        .size = sizeof options, .detector = "none", .more = more.data()};
    return call(hushpage_redact, session, &note, &options, nullptr);
  };
  EXPECT_EQ(redact({"term=Blue Heron", "term=wren", "operator=email=keep"}).data,
            "Ask [PERSONAL_1], or the [PERSONAL_2], at a@example.com.");
  EXPECT_THAT(redact({"hash_placeholders=true", "passphrase=sesame"}).data, HasSubstr("[EMAIL_h"));
  EXPECT_THAT(redact({"trem=wren"}).message, HasSubstr("Did you mean \"term\"?"));
  EXPECT_EQ(redact({"term"}).status, HUSHPAGE_USAGE_ERROR);
  EXPECT_EQ(redact({"output=folder"}).status, HUSHPAGE_USAGE_ERROR);
}

// Programs that were built against release 0.1 find each member where it was.
static_assert(offsetof(hushpage_extract_options, threshold) == 5 * sizeof(void*));
static_assert(offsetof(hushpage_read_options, raw) == 9 * sizeof(void*) + 4);
static_assert(offsetof(hushpage_redact_options, dpi) == 18 * sizeof(void*));

TEST_F(CApi, StreamsReportsProgressAndCancels) {
  struct Seen {
    std::string text, stages;
    std::size_t enough = 1000;
  } seen;
  const hushpage_callbacks callbacks{sizeof callbacks, &seen,
                                     [](void* own, const char* stage, uint64_t, uint64_t) {
                                       static_cast<Seen*>(own)->stages += stage;
                                     },
                                     [](void* own, int32_t, const char* text, size_t length) {
                                       static_cast<Seen*>(own)->text.append(text, length);
                                     },
                                     [](void* own) -> int {
                                       return static_cast<Seen*>(own)->text.size() >=
                                              static_cast<Seen*>(own)->enough;
                                     }};
  const hushpage_input input = input_of("a.png", png);
  const hushpage_read_options options{
      .size = sizeof options, .reader = kReader.c_str(), .max_tokens = 20, .raw = 1};
  const Answer whole = call(hushpage_convert, session, &input, &options, &callbacks);
  EXPECT_EQ(whole.status, HUSHPAGE_PARTIAL);
  EXPECT_THAT(whole.message, HasSubstr("page 1 is incomplete"));
  EXPECT_THAT(whole.data, testing::StartsWith(seen.text));
  EXPECT_THAT(seen.stages, HasSubstr("prefilldecode"));

  seen = {.enough = 1};
  EXPECT_EQ(call(hushpage_convert, session, &input, &options, &callbacks).status,
            HUSHPAGE_CANCELLED);
  EXPECT_THAT(seen.text.size(), testing::AllOf(testing::Gt(0), testing::Lt(whole.data.size())));
}

TEST_F(CApi, TakesStructsOfOlderAndNewerReleases) {
  const hushpage_input letter = input_of(kLetter);
  struct {
    hushpage_read_options known{.reader = "text", .to = "wrong"};
    std::int64_t later = 0;
  } options;
  const auto convert = [&](std::size_t size) {
    options.known.size = size;
    return call(hushpage_convert, session, &letter, &options.known, nullptr);
  };
  EXPECT_EQ(convert(offsetof(hushpage_read_options, to)).status, HUSHPAGE_OK);
  EXPECT_THAT(convert(sizeof options).message, HasSubstr("\"to\" must be one of"));
  options.known.to = nullptr;
  EXPECT_EQ(convert(sizeof options).status, HUSHPAGE_OK);
  options.later = 1;
  EXPECT_THAT(convert(sizeof options).message, HasSubstr("newer hushpage"));
  EXPECT_THAT(convert(0).message, HasSubstr("HUSHPAGE_INIT"));
}

TEST_F(CApi, NoExceptionCrossesIt) {
  const hushpage_input absent = input_of("absent.pdf");
  const Answer answer = call(hushpage_redact, session, &absent, nullptr, nullptr);
  EXPECT_EQ(answer.status, HUSHPAGE_INPUT_ERROR);
  EXPECT_THAT(answer.message, HasSubstr("absent.pdf"));
  EXPECT_EQ(call(hushpage_convert, nullptr, &absent, nullptr, nullptr).status,
            HUSHPAGE_USAGE_ERROR);
  EXPECT_EQ(call(hushpage_ocr, session, nullptr, nullptr, nullptr).status, HUSHPAGE_USAGE_ERROR);
  EXPECT_EQ(hushpage_scan(session, &absent, nullptr, nullptr, nullptr), HUSHPAGE_USAGE_ERROR);
  EXPECT_EQ(call(hushpage_image_model_open, kDetector.c_str(), nullptr, &model).status,
            HUSHPAGE_MODEL_ERROR);

  const hushpage_callbacks throwing{.size = sizeof throwing,
                                    .is_cancelled = [](void*) -> int { throw 1; }};
  const hushpage_input letter = input_of(kLetter);
  EXPECT_EQ(call(hushpage_ocr, session, &letter, nullptr, &throwing).status,
            HUSHPAGE_INTERNAL_ERROR);
}

TEST_F(CApi, TheCoreReadsPixelsAsTheJobsReadFiles) {
  Image padded(page.width + 5, page.height);
  for (std::size_t y = 0; y < page.height; ++y)
    std::copy_n(page.at(0, y), 3 * page.width, padded.at(0, y));
  hushpage_pixels pixels{sizeof pixels, padded.bytes.data(), page.width, page.height,
                         3 * padded.width};
  const auto read = [&](const std::string& folder) {
    hushpage_model_close(model);
    call(hushpage_image_model_open, folder.c_str(), nullptr, &model);
    return call(hushpage_model_read, model, &pixels, nullptr, 9, nullptr);
  };
  EXPECT_EQ(read(kReader).data, Converter({kReader})
                                    .convert_bytes(png, "a", {.max_tokens = 9, .raw = true})
                                    .to(Format::doctags));
  const std::string qwen = tiny_checkpoint().parent_path() / "tiny-qwen3.5";
  EXPECT_EQ(read(qwen).data, Transcriber({qwen}).read_bytes(png, "a", {.max_tokens = 9})[0].text);
  pixels.height = 0;
  EXPECT_EQ(read(kReader).status, HUSHPAGE_INPUT_ERROR);
}

TEST_F(CApi, TheCoreExtractsFromText) {
  call(hushpage_text_model_open, kDetector.c_str(), nullptr, &model);
  const hushpage_extract_options options{.size = sizeof options, .labels = "person"};
  EXPECT_EQ(call(hushpage_model_extract, model, "Nuria Velt", 10, &options, nullptr).data,
            Extractor(kDetector).extract("Nuria Velt", {{{"person"}}}).json);
  EXPECT_EQ(call(hushpage_model_read, model, nullptr, nullptr, 0, nullptr).status,
            HUSHPAGE_USAGE_ERROR);
}

}  // namespace
}  // namespace hushpage
