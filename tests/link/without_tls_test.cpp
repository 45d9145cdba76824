// This program has the library's network part as it is built without OpenSSL.
#include <gmock/gmock.h>

#include <mutex>
#include <statescope/scope.hpp>
#include <vector>

namespace statescope::test {
namespace {

TEST(WithoutTls, AnHttpsUrlIsOneLineInTheLog) {
  std::mutex mutex;
  std::vector<std::string> lines;
  {
    const Scope scope({.url = "https://127.0.0.1:0",
                       .wait_for_breakpoints = std::chrono::minutes(1),
                       .log = [&](std::string_view line) {
                         const std::scoped_lock lock(mutex);
                         lines.emplace_back(line);
                       }});
  }
  EXPECT_THAT(lines, testing::Contains(testing::HasSubstr("has no TLS; build it with OpenSSL")).Times(1));
}

}  // namespace
}  // namespace statescope::test
