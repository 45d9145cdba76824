// Makes, lists and revokes tokens, and the logins of browsers that showed one.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "proto/pb.hpp"
#include "server/access/store.hpp"

namespace statescope::access {

inline constexpr std::chrono::seconds login_lifetime = std::chrono::days(30);

// It keeps nothing but what is in its store. Calls throw Error.
class Tokens {
 public:
  explicit Tokens(std::unique_ptr<Store> store) : store_(std::move(store)) {}

  // By name.
  [[nodiscard]] pb::TokensReply list();
  // The only time that the secret is told.
  [[nodiscard]] pb::Token add(const pb::TokenRequest& request);
  // An admin's token always remains, so that revoking never leaves a server open, or locks everyone out.
  pb::Token revoke(const std::string& name);

  // The cookie for a new login.
  [[nodiscard]] std::string log_in(const pb::Credential& token);
  void log_out(const std::string& cookie);

  // The tokens, and the logins that have neither expired nor lost their token.
  [[nodiscard]] std::vector<pb::Credential> valid();

 private:
  [[nodiscard]] std::vector<pb::Credential> stored();

  std::unique_ptr<Store> store_;
};

[[nodiscard]] inline bool is_login(const pb::Credential& credential) {
  return !credential.token_hash().empty();
}

}  // namespace statescope::access
