#include "server/access/tokens.hpp"

#include <algorithm>
#include <set>

#include "server/access/roles.hpp"
#include "server/access/secrets.hpp"
#include "server/error.hpp"
#include "server/typed.hpp"

namespace statescope::access {
namespace {

constexpr int max_tokens = 1000;
constexpr std::size_t max_name_bytes = 64;
constexpr std::size_t max_logins_of_token = 256;

double unix_seconds() {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  return std::chrono::duration<double>(now.time_since_epoch()).count();
}

std::string token_key(std::string_view name) { return "token." + hash_of(model::lower_case(name)); }
std::string login_key(const std::string& hash) { return "login." + hash; }

// A name goes into logs and terminals as it is.
void expect_plain_name(std::string_view name) {
  bool plain = !name.empty() && model::repaired(name, max_name_bytes) == name;
  unsigned char last = 0;
  for (const unsigned char byte : name) {
    if (byte < 0x20 || byte == 0x7F || (last == 0xC2 && byte < 0xA0)) plain = false;
    last = byte;
  }
  if (!plain) throw Error::invalid("a token's name is 1 to 64 bytes of text, with no control characters");
}

}  // namespace

std::vector<pb::Credential> Tokens::stored() {
  std::vector<pb::Credential> all;
  for (const auto& [key, value] : store_->all()) {
    if (!all.emplace_back().ParseFromString(value)) {
      throw Error::bad_file("the stored tokens are damaged; restore them, or remove them and make new ones");
    }
  }
  return all;
}

std::vector<pb::Credential> Tokens::valid() {
  std::vector<pb::Credential> all = stored();
  std::set<std::string> hashes;
  for (const pb::Credential& one : all) hashes.insert(one.hash());
  std::erase_if(all, [&, now = unix_seconds()](const pb::Credential& one) {
    return is_login(one) && (one.expires() <= now || !hashes.contains(one.token_hash()));
  });
  return all;
}

pb::TokensReply Tokens::list() {
  pb::TokensReply reply;
  for (const pb::Credential& one : stored()) {
    if (!is_login(one)) *reply.add_tokens() = one.token();
  }
  std::sort(reply.mutable_tokens()->pointer_begin(), reply.mutable_tokens()->pointer_end(),
            [](const pb::Token* a, const pb::Token* b) { return a->name() < b->name(); });
  return reply;
}

pb::Token Tokens::add(const pb::TokenRequest& request) {
  const std::string name(trimmed(request.name()));
  expect_plain_name(name);
  if (std::ranges::count(roles, request.role()) == 0) {
    throw Error::invalid("a token needs a role: report, view, control or admin");
  }
  if (list().tokens_size() >= max_tokens) {
    throw Error(pb::Error::CODE_TOO_LARGE, "a server has at most 1,000 tokens; revoke some");
  }
  const std::string secret = new_secret();
  pb::Credential credential;
  credential.set_hash(hash_of(secret));
  pb::Token& token = *credential.mutable_token();
  token.set_name(name);
  token.set_role(request.role());
  token.set_created(unix_seconds());
  if (!store_->create(token_key(name), credential.SerializeAsString())) {
    throw Error::conflict("a token is already named \"" + name + "\"; revoke it, or choose another name");
  }
  token.set_secret(secret);
  return token;
}

pb::Token Tokens::revoke(const std::string& name) {
  const pb::TokensReply all = list();
  const pb::Token* found = nullptr;
  bool admin_remains = false;
  model::Nearest nearest(model::repaired(name, max_name_bytes));
  for (const pb::Token& token : all.tokens()) {
    nearest.consider(token.name());
    if (model::same_name(token.name(), trimmed(name))) {
      found = &token;
    } else if (token.role() == pb::ROLE_ADMIN) {
      admin_remains = true;
    }
  }
  // What was typed is not repeated, since it may be a secret.
  if (found == nullptr) throw Error::not_found("no token has that name" + nearest.hint());
  if (!admin_remains && (found->role() == pb::ROLE_ADMIN || all.tokens_size() == 1)) {
    throw Error::conflict(
        "no admin's token would be left; first run: statescope token add NAME --role admin");
  }
  store_->erase(token_key(found->name()));
  for (const pb::Credential& one : stored()) {
    if (is_login(one) && one.token().name() == found->name()) store_->erase(login_key(one.hash()));
  }
  return *found;
}

std::string Tokens::log_in(const pb::Credential& token) {
  std::vector<pb::Credential> logins = stored();
  std::erase_if(logins, [&](const pb::Credential& one) { return one.token_hash() != token.hash(); });
  std::ranges::sort(logins, std::greater(), &pb::Credential::expires);
  const double now = unix_seconds();
  for (std::size_t newer = 0; newer < logins.size(); ++newer) {
    if (newer + 1 >= max_logins_of_token || logins[newer].expires() <= now) {
      store_->erase(login_key(logins[newer].hash()));
    }
  }
  std::string cookie = new_secret();
  pb::Credential login = token;
  login.set_hash(hash_of(cookie));
  login.set_token_hash(token.hash());
  login.set_expires(now + login_lifetime.count());
  static_cast<void>(store_->create(login_key(login.hash()), login.SerializeAsString()));
  return cookie;
}

void Tokens::log_out(const std::string& cookie) { store_->erase(login_key(hash_of(cookie))); }

}  // namespace statescope::access
