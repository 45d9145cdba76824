// What a server sends, read by the library and obeyed by a game. What the game sends back must be valid.
#include "link/messages.hpp"
#include "server/error.hpp"
#include "statescope/v1/game.pb.h"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/game.hpp"

namespace statescope::fuzz {
namespace {

void deliver(link::ServerMessage message, detail::Inbox& inbox) {
  if (auto* welcome = std::get_if<link::Welcome>(&message)) {
    inbox.connect();
    inbox.set_breakpoints(std::move(welcome->breakpoints));
  } else if (auto* remote = std::get_if<detail::RemoteCommand>(&message)) {
    // So that a finding does not depend on the clock.
    if (remote->deadline != Micros(0)) remote->deadline = Micros::max();
    inbox.deliver(std::move(*remote));
  } else if (auto* breakpoints = std::get_if<std::vector<detail::Breakpoint>>(&message)) {
    inbox.set_breakpoints(std::move(*breakpoints));
  } else if (auto* watched = std::get_if<link::Watched>(&message)) {
    inbox.set_watched(std::move(watched->machines));
  }
}

}  // namespace

std::vector<std::string> seeds() {
  const auto command = [id = 0](const std::string& fields) mutable {
    return R"({"command":{"deadline":1,"id":)" + std::to_string(++id) + "," + fields + "}}";
  };
  auto next = command;
  const std::vector<std::vector<std::string>> conversations{
      {next(R"("verb":1,"machines":[1,2],"name":"Hit","value":{"number":5},"by":"qa")"),
       next(R"("verb":2,"machines":[1],"name":"Legs/Walk")")},
      {next(R"("verb":3,"machines":[1],"name":"health","value":{"integer":7})"),
       next(R"("verb":3,"machines":[2],"name":"title","value":{"text":"sir"})"),
       next(R"("verb":3,"machines":[2],"name":"speed","value":{"vector":{"parts":[1,2]}})")},
      {next(R"("verb":4,"machines":[0,1])"), next(R"("verb":6,"machines":[1,0])"),
       next(R"("verb":5,"machines":[0])")},
      {R"({"welcome":{"position":1,"breakpoints":{"breakpoints":[{"id":1,"match":{"enters":"Raised"},"action":1}]}}})",
       R"({"ack":{"position":1}})", R"({"watched":{"machines":[1,2]}})"},
      {R"({"breakpoints":{"breakpoints":[{"id":2,"match":{"machine":"s*h","kinds":[2],"event":"Hit"},"hitCount":1,
"condition":{"name":"health","op":2,"value":{"number":20}}}]}})"}};
  std::vector<std::string> all;
  for (const auto& messages : conversations) {
    for (const std::string& seed : in_both_spellings(messages, server_message)) all.push_back(seed);
  }
  return all;
}

void run(std::string_view input) {
  std::vector<link::ServerMessage> messages;
  for (const std::string& piece : pieces_of(input)) {
    try {
      messages.push_back(link::read_server_message(server_message(piece)));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): wrong JSON stands for no message.
    } catch (const model::Malformed&) {
      break;
    }
  }
  if (messages.empty()) return;

  const auto hub = std::make_shared<detail::Hub>(ScopeOptions{
      .allow_control = true, .buffer_bytes = std::size_t{1} << 20U, .log = [](std::string_view) {}});
  Game game(hub);
  for (link::ServerMessage& message : messages) {
    deliver(std::move(message), hub->inbox());
    game.play();
  }
  for (const detail::Answer& answer : hub->inbox().take_answers()) {
    for (const std::string& part : link::encode_outcome(answer))
      expect(part.size() < model::max_message_bytes && v1::Outcome().ParseFromString(part));
  }
  hub->trace().collect();
  for (const auto& batch : hub->trace().from(0).batches) expect(v1::Batch().ParseFromString(batch));
}

}  // namespace statescope::fuzz
