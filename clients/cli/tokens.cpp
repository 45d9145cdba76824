// token add, list and revoke: through the server, or straight on its data folder or its NATS.
#include "server/access/tokens.hpp"

#include "clients/cli/commands.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "server/access/roles.hpp"
#include "server/cluster/fleet.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

pb::Reply ask_about_tokens(const Options& options, const pb::Request& request) {
  const bool in_fleet = options.fleet != cluster::Options();
  if (!in_fleet && options.data_folder.empty()) return Source("").call(request);
  if (in_fleet && !options.data_folder.empty()) throw Failure("give --data or --nats, not both");
  if (!in_fleet && !request.has_add_token() && !std::filesystem::is_directory(options.data_folder)) {
    throw Failure(in_quotes(options.data_folder) +
                  " is not a folder; give --data that of `statescope serve`");
  }
  access::Tokens tokens(in_fleet ? cluster::token_store(options.fleet)
                                 : access::file_store(options.data_folder));
  pb::Reply reply;
  if (request.has_add_token()) *reply.mutable_add_token() = tokens.add(request.add_token());
  if (request.has_tokens()) *reply.mutable_tokens() = tokens.list();
  if (request.has_revoke_token())
    *reply.mutable_revoke_token() = tokens.revoke(request.revoke_token().name());
  return reply;
}

std::string token_json(const pb::Token& token) {
  exports::JsonObject json;
  json.text("name", token.name())
      .text("role", access::role_name(token.role()))
      .seconds("created", token.created());
  if (!token.secret().empty()) json.text("token", token.secret());
  return json.str();
}

pb::Role role_named(const std::string& name) {
  for (const pb::Role role : access::roles) {
    if (model::same_name(name, access::role_name(role))) return role;
  }
  throw Failure("`token add` needs --role report, view, control or admin");
}

}  // namespace

Exit add_token(const Options& options) {
  pb::Request request;
  request.mutable_add_token()->set_name(options.subject);
  request.mutable_add_token()->set_role(role_named(options.role));
  const pb::Token token = ask_about_tokens(options, request).add_token();
  // Alone on the standard output, for TOKEN=$(...).
  print((options.json ? token_json(token) : token.secret()) + '\n');
  if (!options.json)
    tell("this is the only time that the token is shown; its holder sets STATESCOPE_TOKEN to it");
  return Exit::yes;
}

Exit list_tokens(const Options& options) {
  pb::Request request;
  request.mutable_tokens();
  const pb::Reply reply = ask_about_tokens(options, request);
  Table table(options.json, {{"NAME"}, {"ROLE"}, {"CREATED"}});
  table.print(reply.tokens().tokens(), token_json, [](const pb::Token& token) {
    return std::vector<Cell>{
        {token.name()}, {access::role_name(token.role())}, {local_time(token.created())}};
  });
  if (table.blank()) tell("there are no tokens; a server on loopback needs none");
  return Exit::yes;
}

Exit revoke_token(const Options& options) {
  pb::Request request;
  request.mutable_revoke_token()->set_name(options.subject);
  const pb::Token token = ask_about_tokens(options, request).revoke_token();
  if (options.json) {
    print(token_json(token) + '\n');
  } else {
    tell("revoked " + in_quotes(token.name()));
  }
  return Exit::yes;
}

}  // namespace statescope::cli
