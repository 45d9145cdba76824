#include "server/api/login.hpp"

#include "net/address.hpp"
#include "server/api/methods.hpp"

namespace statescope::api {
namespace {

// Browsers share a host's cookies among its ports, where each server needs its own.
std::string cookie_name(const Exchange::Request& request) {
  const auto address = net::parse_address("http://" + request.host);
  return "statescope-" + (address ? address->port : "80");
}

// With no Path, it is for the API, wherever a proxy has put that.
std::pair<std::string, std::string> set_cookie(const Exchange::Request& request, const std::string& value,
                                               std::chrono::seconds lifetime) {
  const bool secure = request.secure || request.origin.value_or("").starts_with("https:");
  return {"Set-Cookie", cookie_name(request) + '=' + value + "; Max-Age=" + std::to_string(lifetime.count()) +
                            "; HttpOnly; SameSite=Strict" + (secure ? "; Secure" : "")};
}

}  // namespace

access::Shown shown_by(const Exchange::Request& request) {
  access::Shown shown{.token = request.token, .address = request.address};
  const std::string cookies = "; " + request.cookies;
  const std::string mark = "; " + cookie_name(request) + '=';
  if (const std::size_t found = cookies.find(mark); found != std::string::npos) {
    const std::size_t start = found + mark.size();
    shown.cookie = cookies.substr(start, cookies.find(';', start) - start);
  }
  return shown;
}

void log_in(access::Gate& gate, const pb::LoginRequest& login, Exchange& exchange) {
  const Exchange::Request& request = exchange.request();
  const access::Pass pass = gate.admit({.token = login.token(), .address = request.address});
  pass.expect(pb::ROLE_VIEW);
  Exchange::Response response{.content_type = json_type};
  if (!pass.name.empty()) {
    response.headers = {set_cookie(request, gate.log_in(login.token()), access::login_lifetime)};
  }
  exchange.respond(response, to_json(pass.identity()) + '\n');
}

void log_out(access::Gate& gate, Exchange& exchange) {
  gate.log_out(shown_by(exchange.request()).cookie);
  exchange.respond({.content_type = json_type, .headers = {set_cookie(exchange.request(), "", {})}}, "{}\n");
}

}  // namespace statescope::api
