// Particular situations: names, limits, causes, wording, damage and stopping.
#include <gmock/gmock.h>
#include <sqlite3.h>

#include "server/error.hpp"
#include "tests/query/world.hpp"

namespace statescope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::chrono_literals;

class Cases : public testing::Test {
 protected:
  store::View view() {
    world.send();
    return world.builder().view();
  }

  std::string error(const std::string& request) {
    try {
      ask(view(), request);
    } catch (const Error& refusal) {
      return refusal.what();
    }
    return "answered";
  }

  static std::vector<std::string> names(const pb::Reply& reply) {
    std::vector<std::string> all;
    for (const pb::MachineInfo& machine : reply.machines().machines()) all.push_back(machine.name());
    return all;
  }

  World world;
  ChartId enemy = world.chart("Enemy");
  std::uint64_t orc = world.begin("orc", enemy, "Idle");
};

TEST_F(Cases, AnUnknownNameGetsTheNearest) {
  world.go(orc, "Chase", "Spotted");
  EXPECT_EQ(error("records { match { machine: 'ork' } }"), R"(no machine "ork"; did you mean "orc"?)");
  EXPECT_EQ(error("machines { machines: 'ork' }"), R"(no machine "ork"; did you mean "orc"?)");
  EXPECT_EQ(error("records { match { to: 'Chasee' } }"),
            R"(no state "Chasee" in chart Enemy; did you mean "Chase"?)");
  EXPECT_EQ(error("records { match { event: 'Spoted' } }"),
            R"(no event "Spoted" in chart Enemy; did you mean "Spotted"?)");
  EXPECT_EQ(error("stats { chart: 'Enemi' }"), R"(no chart "Enemi"; did you mean "Enemy"?)");
  EXPECT_EQ(error("lanes { machines: 9 }"), "no machine #9 in this recording");
  EXPECT_EQ(error("machines { machines: ['ork', 'elf'] }"), "answered");
}

TEST_F(Cases, WhatCouldMeanTwoThingsIsRefused) {
  world.state(enemy, "Ground/Attack");
  world.state(enemy, "Air/Attack");
  world.begin("ogre", world.chart("Boss"), "Idle");
  EXPECT_THAT(error("records { match { to: 'Attack' } }"), HasSubstr(R"("Ground/Attack" or "Air/Attack")"));
  EXPECT_THAT(error("why { machine: 'o*' }"), HasSubstr("fits 2 machines"));
  EXPECT_THAT(error("population {}"), HasSubstr("any of 2 charts"));
}

TEST_F(Cases, ChartsOfOneNameAreToldApartById) {
  world.begin("twin", world.catalog.add_chart("Enemy"), "Idle");
  EXPECT_THAT(names(ask(view(), "machines { chart: 'Enemy' }")), ElementsAre("orc", "twin"));
  EXPECT_THAT(names(ask(view(), "machines { chart: '#2' }")), ElementsAre("twin"));
  EXPECT_EQ(ask(view(), "records { match { chart: '#2' } }").records().records_size(), 1);
}

TEST_F(Cases, PastALimitComesARefusal) {
  EXPECT_EQ(error("records { limit: 100001 }"), "limit is 100001; ask for at most 100000");
  EXPECT_EQ(error("lanes { pixels: 8193 }"), "pixels is 8193; ask for at most 8192");
  EXPECT_THAT(error("stats { range { start: 2 end: 1 } }"), HasSubstr("ends before it starts"));
  EXPECT_THAT(error("machines { at { time: nan } }"), HasSubstr("not a number"));
  EXPECT_THAT(error("inspect { position: 1 }"), HasSubstr("no record at position 1"));
}

TEST_F(Cases, TimesOutsideTheRecordingAreAnswered) {
  world.tick(1s);
  world.go(orc, "Chase");
  EXPECT_THAT(names(ask(view(), "machines { at { time: -1 } }")), ElementsAre());
  EXPECT_EQ(ask(view(), "machines { at { time: inf } }").machines().time(), 1);
  const auto spans = [&](const std::string& range) {
    return ask(view(), "lanes { machines: 1 range { " + range + " } }").lanes().lanes(0).rows(0).spans_size();
  };
  EXPECT_EQ(spans("start: -2 end: 3"), 2);
  EXPECT_EQ(spans("start: -2 end: -1"), 0);
  EXPECT_EQ(spans("start: 5 end: 6"), 0);
  EXPECT_EQ(ask(view(), "population { range { start: -inf end: inf } }").population().series_size(), 2);
  EXPECT_EQ(ask(view(), "population { range { start: 5 } }").population().times_size(), 0);
}

TEST(EmptyRecording, AnswersEveryQuery) {
  World world;
  const store::View view = world.close();
  for (const std::string request : {"charts {}", "machines {}", "records {}", "records { backward: true }",
                                    "stats {}", "bookmarks {}", "lanes {}"}) {
    EXPECT_EQ(ask(view, request).ShortDebugString(), request.substr(0, request.find(' ')) + " { }");
  }
}

TEST_F(Cases, ANameMeansTheLiveMachineElseTheLatest) {
  for (int reload = 1; reload < 100; ++reload) {
    world.tick(1s);
    world.add(orc, {.kind = Kind::ended});
    orc = world.begin("orc", enemy, "Idle");
    world.send();
  }
  const std::uint64_t brief = world.begin("orc", enemy, "Idle");
  world.add(brief, {.kind = Kind::ended});
  const auto meant = [&] {
    return ask(view(), "records { match { machine: 'ORC' } }").records().records(0).machine_id();
  };
  EXPECT_EQ(meant(), orc);
  EXPECT_EQ(ask(view(), "why { machine: 'orc' at { time: 41.5 } }").why().machine().id(), 42);
  world.add(orc, {.kind = Kind::ended});
  EXPECT_EQ(meant(), brief);
}

TEST_F(Cases, AGlobOfManyMachinesFollowsReusedSlots) {
  std::vector<std::string> expected;
  for (int i = 0; i < 600; ++i) {
    const std::string name = (i % 2 == 0 ? "bat/" : "rat/") + std::to_string(i);
    const std::uint64_t id = world.begin(name, enemy, "Idle");
    world.go(id, "Chase");
    world.add(id, {.kind = Kind::ended});
    if (i % 2 == 0) expected.push_back(name);
    if (i % 7 == 0) world.send();
  }
  std::vector<std::string> found;
  const pb::Reply reply = ask(view(), "records { limit: 1000 match { machine: 'bat/*' to: 'Chase' } }");
  for (const pb::Record& record : reply.records().records()) found.push_back(record.machine());
  EXPECT_EQ(found, expected);
}

TEST_F(Cases, MachinesSortByStateOrTimeInIt) {
  world.tick(1s);
  world.begin("Bat10", enemy, "Chase");
  world.tick(1s);
  world.begin("bat9", enemy, "Attack");
  EXPECT_THAT(names(ask(view(), "machines {}")), ElementsAre("bat9", "Bat10", "orc"));
  EXPECT_THAT(names(ask(view(), "machines { order: ORDER_ID descending: true }")),
              ElementsAre("bat9", "Bat10", "orc"));
  EXPECT_THAT(names(ask(view(), "machines { order: ORDER_TIME_IN_STATE }")),
              ElementsAre("orc", "Bat10", "bat9"));
  world.go(orc, "Bite");
  EXPECT_THAT(names(ask(view(), "machines { order: ORDER_STATE }")), ElementsAre("bat9", "orc", "Bat10"));
}

TEST_F(Cases, AMachineInAReusedSlotIsSortedByItsOwnName) {
  const std::uint64_t bat = world.begin("bat", enemy, "Idle");
  EXPECT_THAT(names(ask(view(), "machines {}")), ElementsAre("bat", "orc"));
  world.add(bat, {.kind = Kind::ended});
  world.begin("rat", enemy, "Idle");
  EXPECT_THAT(names(ask(view(), "machines {}")), ElementsAre("orc", "rat"));
}

TEST_F(Cases, AGameThatQuitOpensJustBeforeItEndedItsMachines) {
  const std::uint64_t early = world.begin("early", enemy, "Idle");
  const std::uint64_t bat = world.begin("bat", enemy, "Idle");
  world.add(early, {.kind = Kind::ended});
  world.tick(1s);
  world.add(orc, {.kind = Kind::ended});
  world.add(bat, {.kind = Kind::ended});
  EXPECT_THAT(names(ask(view(), "machines {}")), ElementsAre());
  const store::View file = world.close();
  EXPECT_THAT(names(ask(file, "machines {}")), ElementsAre("bat", "orc"));
  EXPECT_THAT(names(ask(file, "machines { at { time: 1 } }")), ElementsAre());
}

TEST_F(Cases, AnEventRefusedEveryFrameIsOneRowAndHidesNoOther) {
  for (int frame = 0; frame < 500; ++frame) {
    world.tick(10ms);
    world.refuse(orc, frame == 321 ? "Rare" : "Tick");
    world.send();
  }
  const pb::RecordsReply page = ask(view(), "records { backward: true }").records();
  ASSERT_EQ(page.records_size(), 3);
  EXPECT_EQ(page.records(0).event(), "Rare");
  EXPECT_EQ(page.records(1).count(), 499);
  EXPECT_EQ(page.records(1).until(), 5);

  world.refuse(orc, "Tick");
  world.refuse(orc, "Tick", {.by = "qa"});
  const pb::RecordsReply news = ask(view(), "records { cursor: 501 }").records();
  ASSERT_EQ(news.records_size(), 1);
  EXPECT_EQ(news.records(0).by(), "qa");
  EXPECT_EQ(news.cursor(), 503);
}

TEST_F(Cases, WhyTellsTheCauseChainValuesAndGuards) {
  const std::uint64_t scout = world.begin("scout", enemy, "Idle");
  const std::uint64_t alarm = world.begin("alarm", world.chart("Alarm"), "Quiet");
  world.set(orc, "distance", 9);
  world.go(orc, "Patrol");
  world.tick(1500ms);
  const StepId spotted = world.go(scout, "Flee", "Spotted", {.by = "qa"}).step_id;
  const StepId rang =
      world.go(alarm, "Ringing", "Pull", {.sender = {{MachineId{scout}, spotted, world.now}}}).step_id;
  const Micros rang_at = world.now;
  world.tick(500ms);
  world.set(orc, "distance", 4);
  world.go(orc, "Chase", "Alert", {.value = 7, .sender = {{MachineId{alarm}, rang, rang_at}}});
  const StateId chase = world.state(enemy, "Chase");
  const EventId strike = world.event(enemy, "Strike");
  const EdgeId edge =
      world.catalog.add_edge(enemy, {chase, {world.state(enemy, "Attack")}, strike, {}, "in_range"});
  for (int i = 0; i < 3; ++i) {
    world.tick(1s);
    world.add(orc, {.kind = Kind::refusal,
                    .from = chase,
                    .event = strike,
                    .reason = Reason::guards_refused,
                    .guards = {{edge, false}}});
  }
  const pb::WhyReply why = ask(view(), "why { machine: 'orc' }").why();
  EXPECT_THAT(
      why.lines(),
      ElementsAre("orc has been in Chase for 3 s, since 2 s.",
                  "It went from Patrol to Chase on event Alert with 7.",
                  "That event came from alarm, as it went from Quiet to Ringing on event Pull.",
                  "That event came from scout, as it went from Idle to Flee on event Spotted, sent by qa.",
                  "Its values then: distance = 4 (was 9).",
                  "It refused Strike 3 times, from 3 s to 5 s: guards refused (in_range refused)."));
  EXPECT_EQ(why.refusals(0).guards(0).to(), "Attack");

  world.tick(1s);
  world.add(orc, {.kind = Kind::ended});
  world.tick(1s);
  world.go(scout, "Idle");
  const pb::WhyReply afterwards = ask(view(), "why { machine: 'orc' }").why();
  EXPECT_EQ(afterwards.lines(0), "orc ended at 6 s. Just before that:");
  EXPECT_EQ(afterwards.lines(1), "orc has been in Chase for 4 s, since 2 s.");
}

TEST_F(Cases, ATimerShowsItsLengthAtTheMoment) {
  const EdgeId edge = world.catalog.add_edge(enemy, {.from = world.state(enemy, "Idle"), .after = 2s});
  const ValueId timer = world.catalog.add_value({.chart = enemy, .name = "Idle.after", .edge = edge});
  world.tick(1s);
  world.add(0, {.chart = enemy, .kind = Kind::value, .value = timer}, {.by = "qa", .value = 0.5});
  EXPECT_EQ(ask(view(), "charts { at { time: 0.9 } }").charts().charts(0).edges(0).after(), 2);
  EXPECT_EQ(ask(view(), "charts {}").charts().charts(0).edges(0).after(), 0.5);
  EXPECT_EQ(ask(view(), "charts {}").charts().charts(0).edges(0).timer(), "Idle.after");
}

TEST_F(Cases, AnEdgeBetweenParallelStatesCountsOnce) {
  for (const char* parallel : {"P", "Q"}) world.state(enemy, parallel, StateKind::parallel);
  const auto state = [&](const char* path) { return world.state(enemy, path); };
  const EdgeId edge = world.catalog.add_edge(enemy, {.from = state("P"), .to = {state("Q")}});
  world.go(orc, "P/a");
  world.add(orc, {.to = state("P/b"), .joined = true});
  world.add(orc, {.from = state("P/a"), .to = state("Q/a"), .edge = edge});
  world.add(orc, {.from = state("P/b"), .to = state("Q/b"), .edge = edge, .joined = true});
  EXPECT_EQ(ask(view(), "charts {}").charts().charts(0).edges(0).taken(), 1);
}

TEST_F(Cases, NotesStandAmongTheBookmarks) {
  world.tick(2s);
  world.add(0, {.kind = Kind::bookmark}, {.text = "level loaded"});
  world.builder().add_note({1s, "looks wrong", "qa"});
  EXPECT_EQ(
      ask(view(), "bookmarks {}").bookmarks().ShortDebugString(),
      R"(bookmarks { time: 1 text: "looks wrong" by: "qa" } bookmarks { time: 2 text: "level loaded" })");
}

TEST_F(Cases, ADamagedCopyShowsAGapThoughTheOriginalWasIndexed) {
  for (int i = 1; i < 100; ++i) {
    world.tick(1s);
    world.go(orc, i % 2 == 0 ? "Idle" : "Chase");
    world.send();
  }
  const std::string history = "records { match { machine: 'orc' } }";
  const auto stays = [](const store::View& of) {
    return ask(of, "stats {}").stats().charts(0).states(0).count();
  };
  const store::View original = world.close();
  EXPECT_EQ(ask(original, history).records().records_size(), 100);
  EXPECT_EQ(stays(original), 50);

  const std::filesystem::path copy = world.file().replace_filename("copy.statescope");
  std::filesystem::copy_file(world.file(), copy);
  sqlite3* database = nullptr;
  ASSERT_EQ(sqlite3_open(copy.c_str(), &database), SQLITE_OK);
  EXPECT_EQ(
      sqlite3_exec(database,
                   "UPDATE parts SET bytes = x'00' WHERE id = (SELECT records FROM blocks WHERE number = 2)",
                   nullptr, nullptr, nullptr),
      SQLITE_OK);
  sqlite3_close(database);

  const store::View damaged = store::open_file(copy);
  const pb::RecordsReply page = ask(damaged, history).records();
  ASSERT_EQ(page.records_size(), 97);
  EXPECT_EQ(page.records(8).kind(), pb::KIND_GAP);
  EXPECT_EQ(page.records(8).count(), 4);
  EXPECT_LT(stays(damaged), 50);
  EXPECT_TRUE(ask(damaged, "lanes { machines: 1 }").lanes().gaps(0).damaged());
}

TEST_F(Cases, EachQueryStopsWhenAsked) {
  world.add(0, {.kind = Kind::bookmark});
  std::stop_source source;
  source.request_stop();
  std::vector<pb::Request> requests(8);
  requests[0].mutable_charts();
  requests[1].mutable_machines();
  requests[2].mutable_records();
  requests[3].mutable_why()->set_machine("orc");
  requests[4].mutable_lanes()->add_machines(orc);
  requests[5].mutable_population();
  requests[6].mutable_stats();
  requests[7].mutable_bookmarks();
  for (const pb::Request& request : requests) {
    EXPECT_THROW(static_cast<void>(query::answer(view(), request, source.get_token())), Cancelled)
        << request.ShortDebugString();
  }
}

}  // namespace
}  // namespace statescope::test
