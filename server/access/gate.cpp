#include "server/access/gate.hpp"

#include <spdlog/spdlog.h>

#include "server/access/roles.hpp"
#include "server/access/secrets.hpp"
#include "server/ticker.hpp"
#include "server/typed.hpp"

namespace statescope::access {
namespace {

using namespace std::chrono_literals;

// How soon a change that another process made to the store takes effect.
constexpr auto refresh_interval = 1s;
constexpr int max_failures = 10;
constexpr auto failures_lifetime = 1min;
constexpr std::size_t max_failing_addresses = 10'000;

}  // namespace

Error unauthorized() {
  return {pb::Error::CODE_UNAUTHORIZED,
          "the token is missing, wrong or revoked; set STATESCOPE_TOKEN to one from the server's admin"};
}

void Pass::expect(pb::Role needed) const {
  if (revoked.stop_requested()) throw unauthorized();
  if (includes(role, needed)) return;
  throw Error(pb::Error::CODE_FORBIDDEN, "the token has the " + role_name(role) + " role, and this needs " +
                                             role_name(needed) + "; ask the server's admin for another");
}

pb::Identity Pass::identity() const {
  pb::Identity identity;
  identity.set_name(name);
  identity.set_role(role);
  return identity;
}

Gate::Gate(std::unique_ptr<Store> store, bool closed) {
  if (closed) opening_.request_stop();
  if (!store) return;
  ready_ = !store->is_remote();
  tokens_.emplace(std::move(store));
  ready_ ? read_store() : refresh();
  watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Gate::expect_ready() {
  if (ready_) return;
  const std::scoped_lock lock(mutex_);
  throw Error(pb::Error::CODE_UNAVAILABLE, last_failure_);
}

// A right token passes even from an address that has failed too often. It cannot be guessed, and otherwise
// one stale game would lock out its whole office.
Pass Gate::admit(const Shown& shown) {
  expect_ready();
  if (is_open()) return {"", pb::ROLE_ADMIN, opening_.get_token()};
  const bool login = trimmed(shown.token).empty();
  const std::string& secret = login ? shown.cookie : shown.token;
  if (secret.empty()) throw unauthorized();
  std::optional<Known> known = find(secret, login);
  if (!known) {
    if (!may_fail_again(shown.address)) {
      if (login) throw unauthorized();
      throw Error(pb::Error::CODE_BUSY,
                  "the token is wrong, like 10 others from this address within a minute; get a right one");
    }
    // Another process may have just made it.
    refresh();
    known = find(secret, login);
  }
  if (!known) {
    count_failure(shown.address);
    throw unauthorized();
  }
  const pb::Token& token = known->credential.token();
  return {token.name(), token.role(), known->revoked.get_token()};
}

std::optional<Gate::Known> Gate::find(std::string_view secret, bool login) {
  const std::string hash = hash_of(trimmed(secret));
  const std::scoped_lock lock(mutex_);
  const auto found = known_.find(hash);
  if (found == known_.end() || is_login(found->second.credential) != login) return std::nullopt;
  return found->second;
}

bool Gate::may_fail_again(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  const auto found = failures_.find(address);
  return found == failures_.end() ? failures_.size() < max_failing_addresses
                                  : found->second.count < max_failures;
}

void Gate::count_failure(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  Failures& failures =
      failures_.try_emplace(address, Failures{Clock::now() + failures_lifetime}).first->second;
  if (++failures.count == 1) spdlog::warn("refused a wrong or revoked token from {}", address);
  if (failures.count == max_failures) spdlog::warn("{} keeps sending wrong tokens", address);
}

template <class Work>
auto Gate::change(Work work) {
  if (is_open()) {
    throw Error::conflict(
        "this server has no tokens; start it with --bind or --public-url, or give the command --data DIR");
  }
  const std::scoped_lock lock(store_mutex_);
  auto result = work(tokens_.value());
  try {
    read_store();
  } catch (const Error& failure) {
    // The result may hold a secret that is told only once, and the next refresh reads the store again.
    if (failure.code() != pb::Error::CODE_UNAVAILABLE) throw;
  }
  return result;
}

std::vector<pb::Token> Gate::make_first_tokens() {
  if (is_open()) return {};
  return change([](Tokens& tokens) {
    std::vector<pb::Token> made;
    if (tokens.list().tokens_size() != 0) return made;
    for (const auto& [name, role] :
         {std::pair("admin", pb::ROLE_ADMIN), std::pair("developers", pb::ROLE_CONTROL),
          std::pair("viewers", pb::ROLE_VIEW), std::pair("games", pb::ROLE_REPORT)}) {
      pb::TokenRequest request;
      request.set_name(name);
      request.set_role(role);
      try {
        made.push_back(tokens.add(request));
      } catch (const Error& failure) {
        // Of the servers of a fleet that start together, the one that makes the admin's makes them all.
        // Those that were made must be told, whatever fails after them.
        if (made.empty() && failure.code() != pb::Error::CODE_CONFLICT) throw;
        break;
      }
    }
    return made;
  });
}

pb::TokensReply Gate::list() {
  return is_open() ? pb::TokensReply() : change([](Tokens& tokens) { return tokens.list(); });
}

pb::Token Gate::add(const pb::TokenRequest& request, const Pass& by) {
  pb::Token token = change([&](Tokens& tokens) { return tokens.add(request); });
  spdlog::info(R"("{}" made the {} token "{}")", by.name, role_name(token.role()), token.name());
  return token;
}

pb::Token Gate::revoke(const std::string& name, const Pass& by) {
  pb::Token token = change([&](Tokens& tokens) { return tokens.revoke(name); });
  spdlog::info(R"("{}" revoked the token "{}")", by.name, token.name());
  return token;
}

std::string Gate::log_in(const std::string& token) {
  const std::optional<Known> known = find(token, false);
  if (!known) throw unauthorized();
  return change([&](Tokens& tokens) { return tokens.log_in(known->credential); });
}

void Gate::log_out(const std::string& cookie) {
  if (!find(cookie, true)) return;
  change([&](Tokens& tokens) {
    tokens.log_out(cookie);
    return true;
  });
}

void Gate::read_store() {
  std::map<std::string, Known> fresh;
  for (pb::Credential& credential : tokens_->valid()) {
    Known& known = fresh[credential.hash()];
    known.credential = std::move(credential);
  }
  const bool any = !fresh.empty();
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [hash, known] : fresh) {
      if (const auto kept = known_.extract(hash)) known.revoked = kept.mapped().revoked;
    }
    known_.swap(fresh);
  }
  for (auto& [hash, gone] : fresh) gone.revoked.request_stop();
  if (any) opening_.request_stop();
}

// While the store fails, what it last said holds.
void Gate::refresh() {
  const std::scoped_lock lock(store_mutex_);
  try {
    read_store();
    store_fails_ = false;
    ready_ = true;
  } catch (const std::exception& failure) {
    if (ready_ && !std::exchange(store_fails_, true))
      spdlog::error("cannot read the tokens: {}", failure.what());
    const std::scoped_lock failure_lock(mutex_);
    last_failure_ = failure.what();
  }
}

void Gate::watch(const std::stop_token& stop) {
  while (rest(stop, refresh_interval)) {
    {
      const std::scoped_lock lock(mutex_);
      std::erase_if(failures_, [now = Clock::now()](const auto& row) { return row.second.until <= now; });
    }
    refresh();
  }
}

}  // namespace statescope::access
