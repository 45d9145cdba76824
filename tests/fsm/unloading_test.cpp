// An engine's editor loads and unloads a game.
#include <dlfcn.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "tests/fsm/fixture.hpp"

namespace statescope::test {
namespace {

std::ptrdiff_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST(Unloading, ALibraryIsLoadedTwiceAndLeavesNoThread) {
  // A server that never answers.
  const int silent = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(silent, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(silent, 4), 0);
  ASSERT_EQ(getsockname(silent, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const std::string url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));

  // ThreadSanitizer starts a thread of its own beside the first.
  std::ptrdiff_t before = 0;
  std::thread([&] { before = thread_count() - 1; }).join();
  for (int loads = 0; loads < 2; ++loads) {
    void* const library = dlopen(UNLOADABLE_GAME, RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    EXPECT_EQ(reinterpret_cast<int (*)(const char*)>(dlsym(library, "play"))(url.c_str()), 3);
    EXPECT_EQ(dlclose(library), 0);
    EXPECT_EQ(dlopen(UNLOADABLE_GAME, RTLD_NOW | RTLD_NOLOAD), nullptr);
    // The kernel lists a joined thread for a moment longer.
    for (int waits = 0; waits < 3000 && thread_count() > before; ++waits) std::this_thread::sleep_for(10ms);
    EXPECT_LE(thread_count(), before);
  }
  close(silent);
}

}  // namespace
}  // namespace statescope::test
