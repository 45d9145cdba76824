// Two gates over one store, as two servers would have it.
#include "server/access/gate.hpp"

#include <gmock/gmock.h>

namespace statescope::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct SharedRows {
  std::mutex mutex;
  std::map<std::string, std::string> rows;
};

class MemoryStore : public access::Store {
 public:
  explicit MemoryStore(SharedRows& shared) : shared_(shared) {}

  std::map<std::string, std::string> all() override {
    const std::scoped_lock lock(shared_.mutex);
    return shared_.rows;
  }
  bool create(const std::string& key, const std::string& value) override {
    const std::scoped_lock lock(shared_.mutex);
    return shared_.rows.emplace(key, value).second;
  }
  void erase(const std::string& key) override {
    const std::scoped_lock lock(shared_.mutex);
    shared_.rows.erase(key);
  }

 private:
  SharedRows& shared_;
};

class GateTest : public testing::Test {
 protected:
  static pb::TokenRequest viewer_named(const std::string& name) {
    pb::TokenRequest request;
    request.set_name(name);
    request.set_role(pb::ROLE_VIEW);
    return request;
  }

  SharedRows shared;
  access::Gate gate{std::make_unique<MemoryStore>(shared), true};
  std::string admin = gate.make_first_tokens().at(0).secret();
};

TEST_F(GateTest, AnotherGateKnowsATokenAndItsLoginAtOnceAndNoticesTheirEnd) {
  access::Gate other(std::make_unique<MemoryStore>(shared), false);
  EXPECT_THAT(other.make_first_tokens(), testing::IsEmpty());
  const std::string cookie = gate.log_in(gate.add(viewer_named("qa"), {}).secret());
  const access::Pass pass = other.admit({.cookie = cookie});
  EXPECT_EQ(pass.name, "qa");
  gate.revoke("qa", {});
  Changes never;
  EXPECT_THROW(never.wait(pass.revoked, Clock::now() + std::chrono::minutes(1), [] { return false; }),
               Cancelled);
}

TEST_F(GateTest, ALoginExpires) {
  const std::string cookie = gate.log_in(admin);
  MemoryStore store(shared);
  const auto [key, value] = *store.all().begin();
  pb::Credential login;
  ASSERT_TRUE(login.ParseFromString(value));
  EXPECT_NEAR(login.expires() - login.token().created(), 30 * 86'400, 3600);
  login.set_expires(login.token().created() - 1);
  store.erase(key);
  ASSERT_TRUE(store.create(key, login.SerializeAsString()));
  access::Gate later(std::make_unique<MemoryStore>(shared), true);
  EXPECT_THROW(static_cast<void>(later.admit({.cookie = cookie})), Error);
}

TEST_F(GateTest, LoginsAndTokensAreBounded) {
  access::Tokens tokens(std::make_unique<MemoryStore>(shared));
  std::string newest;
  for (int login = 0; login < 260; ++login) newest = gate.log_in(admin);
  EXPECT_EQ(tokens.valid().size(), 4 + 256);
  EXPECT_EQ(gate.admit({.cookie = newest}).name, "admin");

  for (int count = 4; count < 1000; ++count)
    static_cast<void>(tokens.add(viewer_named(std::to_string(count))));
  EXPECT_THAT([&] { static_cast<void>(tokens.add(viewer_named("more"))); },
              ThrowsMessage<Error>(HasSubstr("1,000")));
}

}  // namespace
}  // namespace statescope::test
