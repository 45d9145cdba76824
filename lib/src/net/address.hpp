// Where a server is, from a URL as people type it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace statescope::net {

struct Address {
  // In lower case, and with no brackets around an IPv6 address.
  std::string host;
  std::string port;
  // The path under which a proxy serves it, such as "/scope", or nothing.
  std::string prefix;
  bool secure = false;
  // The only authorities that may vouch for a secure server, as PEM. Without it, the system's may.
  std::string ca_file;

  // As in a Host header: "host:7867", and without the scheme's own port.
  [[nodiscard]] std::string authority() const;
  // As in an Origin header.
  [[nodiscard]] std::string origin() const { return (secure ? "https://" : "http://") + authority(); }
  [[nodiscard]] std::string url() const { return origin() + prefix; }
};

// Such as https://host/scope, http://host:7867, or just host, which means the last.
[[nodiscard]] std::optional<Address> parse_address(std::string_view url);

// Without the blanks and line ends that come with a pasted or sourced setting.
[[nodiscard]] std::string_view without_blanks(std::string_view setting);

}  // namespace statescope::net
