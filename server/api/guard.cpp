#include "server/api/guard.hpp"

#include <boost/url/authority_view.hpp>

#include "model/names.hpp"
#include "server/error.hpp"

namespace statescope::api {
namespace {

// Any port will do, since a tunnel or proxy may stand in between.
bool is_loopback(std::string_view host) {
  const auto parsed = boost::urls::parse_authority(host);
  if (!parsed || parsed->has_userinfo()) return false;
  switch (parsed->host_type()) {
    case boost::urls::host_type::ipv4:
      return parsed->host_ipv4_address().is_loopback();
    case boost::urls::host_type::ipv6:
      return parsed->host_ipv6_address().is_loopback();
    default:
      return model::same_name(std::string(parsed->encoded_host()), "localhost");
  }
}

}  // namespace

void check_host_and_origin(std::string_view host, std::optional<std::string_view> origin) {
  if (!is_loopback(host)) {
    throw Error(pb::Error::CODE_FORBIDDEN, "the Host header must name loopback; use 127.0.0.1 or localhost");
  }
  if (origin && !model::same_name(*origin, "http://" + std::string(host))) {
    throw Error(pb::Error::CODE_FORBIDDEN,
                "a page of another origin may not call this server; use its own dashboard");
  }
}

}  // namespace statescope::api
