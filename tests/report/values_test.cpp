#include <gmock/gmock.h>

#include <cmath>

#include "tests/report/door.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Values : public testing::Test {
 protected:
  Values() {
    door.probe.expose(Exposed("health", &health).tunable(0, 100));
    door.probe.expose(Exposed("at", &at).tunable());
    door.probe.expose(Exposed("key", &key).choices({"None", "Brass"}).tunable());
    door.probe.expose(Exposed("speed", [this] { return speed; }));
    door.set_state(DoorState::closed);
  }

  Outcome set(const std::string& name, const Value& value) {
    return scope.command("d", Verb::set, name, value).outcome;
  }

  enum class Key : std::uint8_t { none, brass };
  struct Point {
    float x = 1, y = 2;
  };
  int health = 100;
  Point at;
  Key key = Key::none;
  double speed = 0.5;
  Recorder scope;
  Door door{door_chart(scope), "d"};
};

TEST_F(Values, AreRecordedAtTheStartAndThenOnlyWhenChanged) {
  EXPECT_THAT(scope.lines(), ElementsAre("d began Closed", "d value health=100", "d value at=(1, 2)",
                                         "d value key=\"None\"", "d value speed=0.5"));
  health = 7;
  speed = std::nan("");
  door.handle("Push");
  door.handle("Push");
  EXPECT_THAT(scope.lines(),
              ElementsAre("d value health=7", "d value speed=nan", "d Closed>Open", "d Open>Closed"));
}

TEST_F(Values, AreRecordedEveryFrameOnlyWhileWatched) {
  const MachineId id = scope.rows().at(0).machine_id;
  health = 1;
  scope.frame(0.1);
  EXPECT_THAT(scope.lines(), IsEmpty());
  scope.inbox().set_watched({id});
  scope.frame(0.1);
  EXPECT_THAT(scope.lines(), ElementsAre("d value health=1"));
  scope.inbox().disconnect();
  health = 2;
  scope.frame(0.1);
  EXPECT_THAT(scope.lines(), IsEmpty());
}

TEST_F(Values, SetStoresAndRecordsOnlyItsOwnChangeWithTheSender) {
  scope.rows();
  speed = 3;
  EXPECT_TRUE(set("HEALTH", 40.0));
  EXPECT_EQ(health, 40);
  EXPECT_THAT(scope.lines(), ElementsAre("d value speed=3", "d value health=40 by qa"));
  EXPECT_TRUE(set("key", "brass"));
  EXPECT_EQ(key, Key::brass);
  EXPECT_TRUE(set("at", Vector{{3, 4}, 2}));
  EXPECT_EQ(at.y, 4);
}

TEST_F(Values, SetChecksNameTypeAndRange) {
  EXPECT_EQ(set("health", std::int64_t{101}).message, "\"health\" must be between 0 and 100, not 101");
  EXPECT_EQ(set("health", 1.5).reason, Reason::bad_value);
  EXPECT_EQ(set("health", "full").reason, Reason::bad_value);
  EXPECT_EQ(set("at", Vector{{1, 2, 3}, 3}).reason, Reason::bad_value);
  EXPECT_THAT(set("key", "Iron").message, HasSubstr("one of None, Brass"));
  EXPECT_THAT(set("speed", 1.0).message, HasSubstr(".tunable()"));
  EXPECT_THAT(set("helth", 1.0).message, HasSubstr("did you mean \"health\"?"));
  EXPECT_EQ(health, 100);
}

}  // namespace
}  // namespace statescope::test
