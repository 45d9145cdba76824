// What a server may not make a game do.
#include <gmock/gmock.h>

#include "link/messages.hpp"
#include "model/limits.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::test {
namespace {

// The cause, if it is refused.
std::string read_as_a_game(const v1::ServerMessage& message) {
  try {
    static_cast<void>(link::read_server_message(message.SerializeAsString()));
    return "read";
  } catch (const model::Malformed& wrong) {
    return wrong.what();
  }
}

TEST(HostileServer, ListsHaveLimits) {
  v1::ServerMessage message;
  message.mutable_command()->mutable_machines()->Resize(32'768, 1);
  EXPECT_EQ(read_as_a_game(message), "read");
  message.mutable_command()->add_machines(1);
  EXPECT_EQ(read_as_a_game(message), "more than 32768 machines");

  message.mutable_watched()->mutable_machines()->Resize(1025, 1);
  EXPECT_EQ(read_as_a_game(message), "more than 1024 machines");

  for (int id = 1; id <= 100; ++id) message.mutable_breakpoints()->add_breakpoints()->set_id(id);
  EXPECT_EQ(read_as_a_game(message), "read");
  message.mutable_breakpoints()->add_breakpoints();
  EXPECT_EQ(read_as_a_game(message), "more than 100 breakpoints");
}

TEST(HostileServer, TextsHaveLimits) {
  v1::ServerMessage message;
  message.mutable_command()->mutable_value()->set_text(std::string(3000, 'x'));
  EXPECT_EQ(read_as_a_game(message), "more than 2048 bytes in a value");
  message.mutable_breakpoints()->add_breakpoints()->mutable_match()->set_machine(std::string(20'000, '*'));
  EXPECT_EQ(read_as_a_game(message), "more than 16384 bytes of breakpoints");
}

TEST(HostileServer, WaitingCommandsNameABoundedNumberOfMachines) {
  detail::Inbox inbox;
  for (std::uint64_t id = 1; id <= 32; ++id)
    inbox.deliver({.id = id, .machines = std::vector<MachineId>(32'768)});
  EXPECT_TRUE(inbox.take_answers().empty());
  inbox.deliver({.id = 33, .machines = {MachineId{1}}});
  EXPECT_EQ(inbox.take_answers().at(0).results.at(0).outcome.reason, Reason::queue_full);
  EXPECT_EQ(inbox.take_mail().commands.size(), 32);
}

}  // namespace
}  // namespace statescope::test
