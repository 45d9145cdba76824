#include <algorithm>

#include "link/socket.hpp"
#include "model/names.hpp"

namespace statescope::link {

std::optional<Address> parse_address(std::string_view url) {
  constexpr std::string_view blank = " \t\r\n";
  url.remove_prefix(std::min(url.find_first_not_of(blank), url.size()));
  url = url.substr(0, url.find_last_not_of(blank) + 1);

  Address address{.port = "7867"};
  if (const std::size_t end = url.find("://"); end != std::string_view::npos) {
    if (!model::same_name(url.substr(0, end), "http") && !model::same_name(url.substr(0, end), "ws"))
      return {};
    url.remove_prefix(end + 3);
    address.port = "80";
  }
  // A link copied from the dashboard holds its view.
  url = url.substr(0, url.find_first_of("?#"));
  std::string_view host = url.substr(0, url.find('/'));
  const std::string_view prefix = url.substr(host.size());
  address.path = std::string(prefix.substr(0, prefix.find_last_not_of('/') + 1)) + "/api/v1/game";

  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    address.port = host.substr(colon + 1);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  address.host = host;
  const bool numeric = address.port.find_first_not_of("0123456789") == std::string::npos;
  if (host.empty() || !numeric || address.port.empty() || address.port.size() > 5 ||
      std::stoi(address.port) > 65535) {
    return {};
  }
  return address;
}

}  // namespace statescope::link
