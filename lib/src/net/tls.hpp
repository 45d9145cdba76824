// Loads certificates. Each function throws std::runtime_error with a line that says what to mend.
#pragma once

#include <memory>
#include <string>

#include "net/address.hpp"
#include "net/stream.hpp"

namespace statescope::net {

// Accepts only a certificate for the address's host, from one of its authorities.
[[nodiscard]] std::unique_ptr<Tls> client_tls(const Address& address);

// Both files are PEM. The first holds the server's certificate, and then any that lead to its authority.
[[nodiscard]] std::unique_ptr<Tls> server_tls(const std::string& certificate_file,
                                              const std::string& key_file);

}  // namespace statescope::net
