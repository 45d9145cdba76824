#include "server/api/greeting.hpp"

#include <iomanip>
#include <sstream>

#include "server/access/roles.hpp"

namespace statescope::api {

std::string greeting(const Start& start) {
  std::ostringstream text;
  text << "Statescope is at " << start.url << '\n';
  if (start.shared_url != start.url) text << "Others reach it at " << start.shared_url << '\n';
  if (start.unencrypted) {
    text << "Without --tls-cert and --tls-key, whoever can watch the network sees tokens and records.\n";
  }
  if (start.new_tokens.empty()) {
    if (!start.open) {
      text << "It needs tokens. If the admin's is lost: statescope token add NAME --role admin "
           << (start.in_fleet ? "--nats URLS" : "--data DIR") << '\n';
    }
    return text.str();
  }
  text << "\nIt needs tokens. These are shown only now, so save them:\n\n" << std::left;
  text << "  NAME        ROLE     TOKEN\n";
  for (const pb::Token& token : start.new_tokens) {
    text << "  " << std::setw(12) << token.name() << std::setw(9) << access::role_name(token.role())
         << token.secret() << '\n';
  }
  text << "\nFor a game or the CLI, set STATESCOPE_URL=" << start.shared_url << " and STATESCOPE_TOKEN.\n"
       << "In a browser, open that address and paste a token.\n"
       << "Give each person their own, with the admin's: statescope token add NAME --role control\n";
  return text.str();
}

}  // namespace statescope::api
