#include "server/platform/process.hpp"

#ifndef _WIN32
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#endif

namespace statescope::platform {

void prepare_to_serve() {
#ifndef _WIN32
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  // macOS reports no hard limit, and refuses to be asked for none.
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 24'576));
  setrlimit(RLIMIT_NOFILE, &files);
#endif
}

}  // namespace statescope::platform
