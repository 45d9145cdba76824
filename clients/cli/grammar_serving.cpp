// The commands that run a server, or look after its recordings and tokens.
#include "clients/cli/commands.hpp"
#include "clients/cli/parameters.hpp"
#include "server/typed.hpp"

namespace statescope::cli::parameters {
namespace {

void take_port(Options& options, Text text) { options.port = parse_count(text, 0, UINT16_MAX); }

Parameters nats(const char* purpose) {
  return {
      {"--nats", "URLS", purpose, [](Options& o, Text t) { o.fleet.urls = t; }},
      {"--nats-creds", "FILE",
       "A NATS user's .creds file; or set STATESCOPE_NATS_AUTH to USER:PASSWORD or a token",
       [](Options& o, Text t) { o.fleet.credentials_file = t; }},
      {"--nats-ca", "FILE", "Use TLS with NATS, and trust this PEM authority",
       [](Options& o, Text t) { o.fleet.ca_file = t; }},
      {"--nats-cert", "FILE", "A PEM certificate to show to NATS",
       [](Options& o, Text t) { o.fleet.certificate_file = t; }},
      {"--nats-key", "FILE", "That certificate's PEM key", [](Options& o, Text t) { o.fleet.key_file = t; }}};
}

Command token_command() {
  const Parameters where =
      Parameters{{"--data", "DIR", "Work on a server's data folder, which takes no admin's token",
                  [](Options& o, Text t) {
                    if (t.empty()) throw Failure("--data needs a folder");
                    o.data_folder = t;
                  }},
                 json} +
      nats("Work on a fleet's tokens in NATS, which takes no admin's token");
  return {
      "token",
      "Add, list and revoke tokens",
      {"token add qa --role view", "token list", "token revoke qa"},
      list_tokens,
      where,
      {{"add",
        "Make a token, and print it this once",
        {"token add qa --role view", "token add owner --role admin --data ./recordings"},
        add_token,
        Parameters{subject("NAME", "Whose it is; commands are recorded under this name"),
                   {"--role", "ROLE", "report (for games), view, control or admin", store<&Options::role>}} +
            where},
       {"list", "List the tokens' names and roles", {"token list"}, list_tokens, where},
       {"revoke",
        "Revoke a token, and end its connections and logins",
        {"token revoke qa"},
        revoke_token,
        Parameters{subject("NAME", "The token's name")} + where}}};
}

}  // namespace

std::vector<Command> serving_commands() {
  const Parameters by_id =
      Parameters{{"ID", "", "A recording's id, or the start of one", store<&Options::subject>}} + common();
  return {
      {"serve",
       "Record games, and serve the dashboard and the API",
       {"serve", "serve --port 0 --data ./recordings"},
       serve,
       Parameters{
           {"--port", "N", "The default is 7867; 0 takes a free one", take_port},
           {"--bind", "ADDR", "The default is 127.0.0.1; beyond loopback, as 0.0.0.0, tokens are needed",
            store<&Options::bind>},
           {"--public-url", "URL", "Its address behind a reverse proxy; tokens are needed",
            [](Options& o, Text t) { o.public_url = t; }},
           {"--tls-cert", "FILE", "Serve https, with this PEM certificate",
            [](Options& o, Text t) { o.certificate_file = t; }},
           {"--tls-key", "FILE", "The certificate's PEM key", [](Options& o, Text t) { o.key_file = t; }},
           {"--allow-origin", "ORIGIN", "Let a web game from this origin report; may be repeated",
            [](Options& o, Text t) { o.game_origins.push_back(t); }},
           {"--data", "DIR", "Where recordings are kept; the default is your user data folder",
            store_path<&Options::data_folder>},
           {"--max-age", "TIME",
            "Delete recordings that ended longer ago than this, such as 30d, unless pinned",
            [](Options& o, Text t) { o.retention.max_age.emplace(parse_age(t)); }},
           {"--max-size", "SIZE",
            "Delete the oldest recordings while all take more than this, such as 20GB, unless pinned",
            [](Options& o, Text t) { o.retention.max_bytes = parse_size(t); }},
           {"--keep-free", "SIZE",
            "Stop recording below this much free space; the default is 1GB, or a tenth of a small disk",
            [](Options& o, Text t) { o.retention.keep_free = parse_size(t); }},
           {"--cache-size", "SIZE", "With --nats, how much to keep of closed recordings; the default is 10GB",
            [](Options& o, Text t) { o.fleet.cache_bytes = parse_size(t); }},
           {"--nats-streams", "N", "With --nats, how many streams to spread batches over; the default is 16",
            [](Options& o, Text t) { o.fleet.batch_streams = parse_count(t, 1, 1024); }}} +
           nats("Be one server of a fleet, on these NATS nodes, with commas between")},
      {"open",
       "Show a recording's file in the dashboard",
       {"open bug.statescope"},
       open_recording,
       {{"FILE", "", "It is copied to the running server, or else served until Ctrl-C",
         store_path<&Options::subject>, true},
        {"--port", "N", "Serve it on this port, even if a server is running", take_port},
        json}},
      {"recover",
       "Send the last records of crashed games from their spools to the server",
       {"recover", "recover -o crashes"},
       recover,
       {{output.names, "FOLDER", "Write them as recordings to this folder, and keep the spools", output.take},
        json}},
      {"ls",
       "List recordings, newest first",
       {"ls", "ls -r bug.statescope --json"},
       list_recordings,
       selection() + common()},
      {"rm", "Delete a recording from the server", {"rm 3f9c"}, remove_recording, by_id},
      {"pin", "Keep a recording from being deleted; the default is the newest", {"pin 3f9c"}, pin, by_id},
      {"unpin", "Let a pinned recording be deleted again", {"unpin 3f9c"}, unpin, by_id},
      token_command(),
  };
}

}  // namespace statescope::cli::parameters
