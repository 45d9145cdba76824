#include "server/api/guard.hpp"

#include <algorithm>
#include <boost/url/authority_view.hpp>

#include "model/names.hpp"
#include "net/address.hpp"
#include "server/api/methods.hpp"
#include "server/error.hpp"

namespace statescope::api {
namespace {

// Any port will do, since a tunnel may stand in between.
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

net::Address address_in(const std::string& url, const std::string& option) {
  const auto address = net::parse_address(url);
  if (address && url.find("://") != std::string::npos) return *address;
  throw Error::invalid(option + " is \"" + url + "\"; write it like https://host.example, with no wildcard");
}

Error forbidden(const std::string& why) { return {pb::Error::CODE_FORBIDDEN, why}; }

}  // namespace

Guard::Guard(const ServeOptions& options) {
  if (options.public_url) {
    const net::Address address = address_in(*options.public_url, "--public-url");
    public_url_ = address.url();
    public_origin_ = address.origin();
  }
  for (const std::string& origin : options.game_origins) {
    game_origins_.push_back(address_in(origin, "--allow-origin").origin());
  }
}

// With tokens any Host will do: a page that has rebound its name to this server has no cookie for it.
void Guard::check(const Exchange::Request& request, bool open) const {
  if (open && (request.proxied || !is_loopback(request.host))) {
    throw forbidden(
        "a server with no tokens answers only at loopback, such as 127.0.0.1, and through no proxy; to share "
        "it, start it with --bind or --public-url");
  }
  if (!request.origin) return;
  const std::string origin = model::lower_case(*request.origin);
  if (model::same_name(origin, (request.secure ? "https://" : "http://") + request.host)) return;
  if (!public_origin_.empty() && origin == public_origin_) return;
  const bool game = request.websocket && request.path() == game_path;
  if (game && std::ranges::count(game_origins_, origin) != 0) return;
  throw forbidden(game ? "a web game may report only if the server was started with --allow-origin for it"
                       : "a page of another origin may not call this server; use its own dashboard, whose "
                         "address behind a proxy is given by --public-url");
}

}  // namespace statescope::api
