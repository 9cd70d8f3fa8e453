#include "server/gate.h"

#include <arpa/inet.h>

#include "base/base64.h"
#include "base/secrets.h"
#include "server/http.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

enum class Host { name, address, loopback };

Host kind_of(const std::string& host) {
  if (in_addr four{}; inet_pton(AF_INET, host.c_str(), &four) == 1)
    return ntohl(four.s_addr) >> 24 == 127 ? Host::loopback : Host::address;
  if (in6_addr six{}; inet_pton(AF_INET6, host.c_str(), &six) == 1)
    return IN6_IS_ADDR_LOOPBACK(&six) ? Host::loopback : Host::address;
  return host == "localhost" ? Host::loopback : Host::name;
}

std::string without_port(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                               : host.substr(0, host.find(':'));
}

std::string folded(const std::string& text) { return lower_case(valid_utf8(text)); }

// A client that has no setting for a token sends the password of a URL such as
// http://any:TOKEN@host.
std::string token_in(const std::string& authorization) {
  const std::string scheme = folded(authorization.substr(0, authorization.find(' ')));
  const std::string value = authorization.substr(authorization.find(' ') + 1);
  if (scheme != "basic") return scheme == "bearer" ? value : "";
  try {
    const std::string pair = decode_base64(value);
    return pair.substr(pair.find(':') + 1);
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

Gate::Gate(const jobs::ServerSettings& options)
    : is_local_(kind_of(folded(options.host)) == Host::loopback), key_(random_bytes(32)) {
  if (!is_local_ && options.token.empty()) {
    fail(ErrorCode::usage, "listening on ", options.host,
         " needs a token. Set HUSHPAGE_TOKEN or pass --token-file.");
  }
  if (kind_of(options.host) == Host::name) names_.insert(folded(options.host));
  for (const std::string& name : options.host_names) names_.insert(without_port(folded(name)));
  if (!options.token.empty()) token_hash_ = keyed_hash(key_, options.token);
}

void Gate::check_source(const std::string& host, const std::string& origin) const {
  const std::string own = folded(host);
  const std::string name = without_port(own);
  // Nobody else can make an address stand for this machine.
  const Host kind = kind_of(name);
  if (kind != Host::loopback && (kind == Host::name || is_local_) && !names_.contains(name))
    throw Refusal(403, "the server is not known by that Host. Start it with --allow-host NAME.");
  if (!origin.empty() && folded(origin) != "http://" + own && folded(origin) != "https://" + own)
    throw Refusal(403, "pages of another Origin may not use this server");
}

void Gate::check_token(const std::string& authorization, const std::string& api_key) const {
  if (token_hash_.empty()) return;
  const std::string bearer = token_in(authorization);
  // The time that comparing keyed hashes takes tells nothing of the token.
  if (keyed_hash(key_, bearer) != token_hash_ && keyed_hash(key_, api_key) != token_hash_)
    throw Refusal(401,
                  "send the token as \"Authorization: Bearer TOKEN\", as \"X-Api-Key\", or as the "
                  "password in the URL");
}

}  // namespace hushpage::server
