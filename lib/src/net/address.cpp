#include "net/address.hpp"

#include <algorithm>

#include "model/names.hpp"

namespace statescope::net {

std::string Address::authority() const {
  const std::string name = host.find(':') == std::string::npos ? host : '[' + host + ']';
  return port == (secure ? "443" : "80") ? name : name + ':' + port;
}

std::string_view without_blanks(std::string_view setting) {
  constexpr std::string_view blank = " \t\r\n";
  setting.remove_prefix(std::min(setting.find_first_not_of(blank), setting.size()));
  return setting.substr(0, setting.find_last_not_of(blank) + 1);
}

std::optional<Address> parse_address(std::string_view url) {
  url = without_blanks(url);
  // A link copied from the dashboard holds its view.
  url = url.substr(0, url.find_first_of("?#"));
  if (std::ranges::any_of(url, [](unsigned char byte) { return byte <= ' '; })) return {};

  Address address{.port = "7867"};
  if (const std::size_t end = url.find("://"); end != std::string_view::npos) {
    const std::string scheme = model::lower_case(url.substr(0, end));
    address.secure = scheme == "https" || scheme == "wss";
    if (!address.secure && scheme != "http" && scheme != "ws") return {};
    url.remove_prefix(end + 3);
    address.port = address.secure ? "443" : "80";
  }
  std::string_view host = url.substr(0, url.find('/'));
  const std::string_view prefix = url.substr(host.size());
  address.prefix = prefix.substr(0, prefix.find_last_not_of('/') + 1);

  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    address.port = host.substr(colon + 1);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  address.host = model::lower_case(host);
  const bool numeric = address.port.find_first_not_of("0123456789") == std::string::npos;
  if (host.empty() || host.find_first_of("@*[]") != std::string_view::npos || !numeric ||
      address.port.empty() || address.port.size() > 5 || std::stoi(address.port) > 65535) {
    return {};
  }
  return address;
}

}  // namespace statescope::net
