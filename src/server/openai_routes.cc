// OpenAI's chat completions, for one image. The answer is the model's own output, tags and all.

#include <ctime>

#include "base/base64.h"
#include "base/digest.h"
#include "base/limits.h"
#include "base/secrets.h"
#include "server/json_body.h"
#include "server/queue.h"
#include "server/service.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

struct Question {
  std::optional<std::string> image;
  std::string prompt;
};

std::string inline_image(const Setting& url) {
  constexpr std::string_view kMark = ";base64,";
  const std::string text = url.text();
  const std::size_t mark = text.find(kMark);
  if (!text.starts_with("data:") || mark == std::string::npos)
    url.reject("must be a data: URL in base64, since this server never fetches anything");
  return decode_base64(std::string_view(text).substr(mark + kMark.size()));
}

// The models have no system prompt, and no memory of a conversation.
Question question_of(const Setting& messages) {
  Question question;
  bool has_new_image = false;
  const auto add_text = [&](const Setting& text) {
    question.prompt += (question.prompt.empty() ? "" : "\n") + text.text();
  };
  for (const Setting& message : messages.items()) {
    const std::size_t role =
        message["role"].one_of({"user", "assistant", "system", "developer", "tool"});
    if (role == 1) {
      // Of earlier turns, only the last image counts.
      question.prompt.clear();
      has_new_image = false;
    }
    if (role != 0) continue;
    const Setting content = message["content"];
    if (content.is_text()) {
      add_text(content);
      continue;
    }
    for (const Setting& part : content.items()) {
      if (part["type"].one_of({"text", "image_url"}) == 0) {
        add_text(part["text"]);
        continue;
      }
      if (std::exchange(has_new_image, true))
        part.reject("is a second image, and a turn takes one");
      const Setting url = part["image_url"];
      question.image = inline_image(url.is_text() ? url : url["url"]);
    }
  }
  if (!question.image) fail(ErrorCode::usage, "a request needs an image");
  return question;
}

void refuse_what_changes_the_answer(const Setting& body) {
  if (body["n"] && body["n"].count() != 1) body["n"].reject("must be 1");
  for (const Setting& stop :
       body["stop"].is_text() ? std::vector{body["stop"]} : body["stop"].items())
    stop.one_of({"</doctag>", "<|end_of_text|>", "<end_of_utterance>", "<|im_end|>"});
}

class Completion {
 public:
  Completion(Service& service, const Setting& body)
      : service_(service),
        head_{{"id", "chatcmpl-" + sha256(random_bytes(32)).substr(0, 24)},
              {"created", std::time(nullptr)},
              {"model", body["model"] ? body["model"].text() : "hushpage"}} {
    refuse_what_changes_the_answer(body);
    Question question = question_of(body["messages"]);
    image_ = std::move(*question.image);
    jobs::Options options;
    options.set("raw", "true");
    options.set("pages", "1");
    options.set("prompt", std::move(question.prompt));
    for (const char* name : {"max_tokens", "max_completion_tokens"}) {
      if (body[name]) options.set("max_tokens", std::to_string(body[name].count()));
    }
    settings_ = service.settings_for(jobs::kConvert, options);
  }

  std::string whole(const Observer& observer) {
    const auto [text, reason] = run(observer);
    return choice("chat.completion", "message", {{"role", "assistant"}, {"content", text}}, reason);
  }

  void stream(Observer observer, const Send& send) {
    const auto event = [&](const Json& delta, const Json& reason) {
      send("data: " + choice("chat.completion.chunk", "delta", delta, reason) + "\n\n");
    };
    std::size_t sent = 0;
    observer.on_text = [&](int, std::string_view text) {
      if (!text.empty()) event({{"content", text}}, nullptr);
      sent += text.size();
    };
    event({{"role", "assistant"}, {"content", ""}}, nullptr);
    const auto [text, reason] = run(observer);
    if (sent < text.size()) event({{"content", text.substr(sent)}}, nullptr);
    event(Json::object(), reason);
    send("data: [DONE]\n\n");
  }

 private:
  std::pair<std::string, const char*> run(const Observer& observer) {
    const Conversion page =
        service_.session.convert(MemoryFile{"image.png", std::move(image_)}, settings_, observer);
    return {page.to(Format::doctags),
            page.pages().front().status == PageStatus::complete ? "stop" : "length"};
  }

  std::string choice(const char* object, const char* key, const Json& content,
                     const Json& reason) const {
    Json json = head_;
    json["object"] = object;
    json["choices"].push_back({{"index", 0}, {key, content}, {"finish_reason", reason}});
    return jobs::dump(json);
  }

  Service& service_;
  jobs::Settings settings_;
  Json head_;
  std::string image_;
};

Reply complete(Service& service, Call& call) {
  const Setting body = json_body_of(call);
  refuse_policy(call, body);
  Completion completion(service, body);
  if (!body["stream"] || !body["stream"].flag()) {
    call.ticket->wait_for_turn(call.observer);
    return {completion.whole(call.observer)};
  }
  return {.type = "text/event-stream; charset=utf-8",
          .stream = [completion = std::move(completion), ticket = call.ticket,
                     observer = call.observer](const Send& send) mutable {
            try {
              ticket->wait_for_turn(observer);
              completion.stream(observer, send);
            } catch (...) {
              // docling passes over an error event, so the stream must not end well either.
              send("data: " + jobs::dump(describe(Failure::current(), Dialect::openai)) + "\n\n");
              throw;
            }
          }};
}

}  // namespace

std::vector<Route> openai_routes(Service& service) {
  const std::string reader = service.started_with.text("reader", kDefaultReader);
  const Json model = {{"id", std::filesystem::path(reader).filename()},
                      {"object", "model"},
                      {"created", 0},
                      {"owned_by", "hushpage"}};
  const std::string models = jobs::dump({{"object", "list"}, {"data", Json::array({model})}});
  return {{"POST", "/v1/chat/completions", Lane::pages,
           std::bind_front(complete, std::ref(service)), Dialect::openai},
          {"GET", "/v1/models", Lane::none, [models](Call&) { return Reply{models}; },
           Dialect::openai}};
}

}  // namespace hushpage::server
