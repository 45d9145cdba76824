// Decides who a client is, and tells its connections when that no longer holds.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "server/access/tokens.hpp"
#include "server/changes.hpp"

namespace statescope::access {

// What a client that was let in may do.
struct Pass {
  // The token's. Empty on a server that has no tokens.
  std::string name;
  pb::Role role = pb::ROLE_UNSPECIFIED;
  // Stops when the token is revoked, the login ends, or a server that had no tokens gets one.
  std::stop_token revoked;

  // Throws Error unless it still holds, and includes this role.
  void expect(pb::Role needed) const;
  [[nodiscard]] pb::Identity identity() const;
};

// What a client showed, and from which network address. A token comes before a cookie.
struct Shown {
  std::string token;
  std::string cookie;
  std::string address;
};

// For a client with no token that holds.
[[nodiscard]] Error unauthorized();

// Safe from any thread, but its calls may wait for the store. They throw Error.
class Gate {
 public:
  // It is closed if `closed`, and from when the store has a token. It never opens again. With no store it
  // stays open.
  Gate(std::unique_ptr<Store> store, bool closed);

  [[nodiscard]] bool is_open() const noexcept { return !opening_.stop_requested(); }
  // False until a remote store has first answered. Nobody is let in before, since it may hold tokens.
  [[nodiscard]] bool is_ready() const noexcept { return ready_; }
  void expect_ready();
  // An open gate lets everyone in as an admin.
  [[nodiscard]] Pass admit(const Shown& shown);

  // One token for each role, if the gate is closed and has none.
  [[nodiscard]] std::vector<pb::Token> make_first_tokens();
  [[nodiscard]] pb::TokensReply list();
  [[nodiscard]] pb::Token add(const pb::TokenRequest& request, const Pass& by);
  pb::Token revoke(const std::string& name, const Pass& by);

  // The cookie for a token that `admit` has taken.
  [[nodiscard]] std::string log_in(const std::string& token);
  void log_out(const std::string& cookie);

 private:
  struct Known {
    pb::Credential credential;
    std::stop_source revoked;
  };
  struct Failures {
    Clock::time_point until;
    int count = 0;
  };

  [[nodiscard]] std::optional<Known> find(std::string_view secret, bool login);
  [[nodiscard]] bool may_fail_again(const std::string& address);
  void count_failure(const std::string& address);
  // Runs `work` on the tokens, and then reads them again.
  template <class Work>
  auto change(Work work);
  void read_store();
  void refresh();
  void watch(const std::stop_token& stop);

  std::stop_source opening_;
  std::atomic<bool> ready_ = true;

  // Held while the store is used, so that an older reading never replaces a newer one.
  std::mutex store_mutex_;
  std::optional<Tokens> tokens_;
  bool store_fails_ = false;

  std::mutex mutex_;
  std::string last_failure_;
  // By hash.
  std::map<std::string, Known> known_;
  // By network address.
  std::map<std::string, Failures> failures_;

  std::jthread watcher_;
};

}  // namespace statescope::access
