// Stands in for this folder in a build without libnats.
#include "server/cluster/fleet.hpp"
#include "server/error.hpp"

namespace statescope::cluster {
namespace {

Error no_nats() {
  return Error::invalid("this build has no NATS support; use the .deb, or build with libnats-dev");
}

}  // namespace

std::unique_ptr<Fleet> join(const Options& /*options*/, control::Hub& /*hub*/) { throw no_nats(); }
std::unique_ptr<access::Store> token_store(const Options& /*options*/) { throw no_nats(); }
std::filesystem::path clear_folder(const std::filesystem::path& /*data*/) { throw no_nats(); }

}  // namespace statescope::cluster
