// History, search, the scan and bookmarks, against a plain replay.
#include <gmock/gmock.h>

#include "server/query/scan.hpp"
#include "tests/query/story.hpp"

namespace statescope::test {
namespace {

using Lines = std::vector<std::string>;

std::string line(const pb::Record& record) {
  std::ostringstream text;
  text << record.position() << " " << pb::Kind_Name(record.kind()) << " x" << record.count() << " "
       << micros(record.time()).count() << ".." << micros(record.until()).count();
  if (record.kind() == pb::KIND_GAP) return text.str();
  text << " frame " << record.frame() << " wall " << micros(record.wall()).count() << " #"
       << record.machine_id() << " " << record.machine() << " " << record.chart() << " " << record.from()
       << ">" << record.to() << " " << record.event() << " by " << record.by() << " '" << record.text()
       << "' " << record.value().number() << " " << record.joined();
  return text.str();
}

class Records : public Story {
 protected:
  struct Wanted {
    pb::Match match;
    std::function<bool(const Fact&)> passes;
  };

  // The latest of that name among those that the recording has, and a live one before any other.
  std::uint64_t named(const std::string& name) {
    std::uint64_t latest = 0;
    std::uint64_t live = 0;
    const auto meet = [&](std::uint64_t id, const std::string& its_name) {
      if (its_name != name) return;
      latest = std::max(latest, id);
      if (world.cast.contains(id)) live = std::max(live, id);
    };
    for (const Fact& fact : world.facts) {
      if (!fact.lost) meet(fact.machine, fact.name);
    }
    for (const store::Gap& gap : world.gaps) {
      for (const auto& [id, actor] : cast_before(gap.end)) meet(id, actor.name);
    }
    return live != 0 ? live : latest;
  }

  Wanted some_match() {
    pb::Match match;
    std::uint64_t id = 0;
    const std::uint64_t picked = one_in(4) ? 1 : some_machine();
    const std::string name = std::ranges::find(world.facts, picked, &Fact::machine)->name;
    if (one_in(3)) {
      match.set_machine("#" + std::to_string(id = picked));
    } else if (one_in(4)) {
      match.set_machine(name);
      id = named(name);
    } else if (one_in(3)) {
      match.set_machine("UNIT/1*");
    }
    if (one_in(6)) match.set_chart("flat");
    if (one_in(6)) match.set_state("Move");
    if (one_in(8)) match.set_from("Move/Run");
    if (one_in(6)) match.set_event("Hit");
    if (one_in(3)) match.add_kinds(one_in(4) ? pb::KIND_VALUE : pb::KIND_REFUSAL);
    return {match, [=, this](const Fact& fact) {
              const Step& step = fact.step;
              const std::string from = path(step.chart, step.from);
              const bool moves = from.starts_with("Move/") || path(step.chart, step.to).starts_with("Move/");
              return (id != 0 ? fact.machine == id
                              : match.machine().empty() || fact.name.starts_with("unit/1")) &&
                     (match.chart().empty() || raw(step.chart) == 1) && (match.state().empty() || moves) &&
                     (match.from().empty() || from == "Move/Run") &&
                     (match.event().empty() || world.catalog.chart(step.chart).event(step.event) == "Hit") &&
                     (match.kinds().empty() ? step.kind != Kind::value || !fact.extra.by.empty()
                                            : raw(step.kind) == match.kinds(0));
            }};
  }

  pb::Record record(const Fact& fact) {
    const model::ChartDef& chart = world.catalog.chart(fact.step.chart);
    pb::Record out;
    out.set_position(fact.position);
    out.set_kind(static_cast<pb::Kind>(fact.step.kind));
    out.set_count(1);
    out.set_time(store::to_seconds(fact.time));
    out.set_until(out.time());
    out.set_frame(fact.frame);
    out.set_wall(store::to_seconds(fact.wall));
    out.set_machine_id(fact.machine);
    out.set_machine(fact.name);
    out.set_chart(chart.name);
    out.set_from(path(fact.step.chart, fact.step.from));
    out.set_to(path(fact.step.chart, fact.step.to));
    out.set_event(std::string(chart.event(fact.step.event)));
    out.set_by(fact.extra.by);
    out.set_text(fact.step.kind == Kind::value ? world.catalog.value(fact.step.value).name : fact.extra.text);
    out.mutable_value()->set_number(fact.extra.value.value_or(0));
    out.set_joined(fact.step.joined);
    return out;
  }

  std::vector<pb::Record> replayed(const Wanted& wanted, Times times, bool fold) {
    std::vector<pb::Record> rows;
    std::map<std::uint64_t, std::map<std::pair<StepId, std::string>, std::size_t>> open;
    for (const Fact& fact : world.facts) {
      const auto gap = std::ranges::find(world.gaps, fact.position, &store::Gap::first);
      if (gap != world.gaps.end() && times.meets(*gap)) {
        pb::Record& row = rows.emplace_back();
        row.set_position(gap->first);
        row.set_kind(pb::KIND_GAP);
        row.set_count(gap->end - gap->first);
        row.set_time(store::to_seconds(gap->start_time));
        row.set_until(store::to_seconds(gap->end_time));
        open.clear();
      }
      if (fact.lost || !times.holds(fact.time)) continue;
      const Kind kind = fact.step.kind;
      if (kind == Kind::transition || kind == Kind::rewind) open.erase(fact.machine);
      if (!wanted.passes(fact)) continue;
      if (fold && kind == Kind::refusal && fact.extra.by.empty()) {
        const std::size_t first =
            open[fact.machine].try_emplace({fact.step_id, fact.extra.text}, rows.size()).first->second;
        if (first < rows.size()) {
          rows[first].set_count(rows[first].count() + 1);
          rows[first].set_until(store::to_seconds(fact.time));
          continue;
        }
      }
      rows.push_back(record(fact));
    }
    return rows;
  }

  static Lines paged(const store::View& view, pb::Request request) {
    Lines lines;
    for (bool more = true; more;) {
      const pb::RecordsReply page = query::answer(view, request, {}).records();
      for (const pb::Record& row : page.records()) lines.push_back(line(row));
      more = page.more();
      EXPECT_TRUE(more ? page.records_size() == static_cast<int>(request.records().limit())
                       : page.records_size() <= static_cast<int>(request.records().limit()));
      if (HasFailure()) break;
      request.mutable_records()->set_cursor(page.cursor());
    }
    return lines;
  }

  static pb::Range range(Times times) {
    pb::Range out;
    out.set_start(store::to_seconds(times.start));
    out.set_end(store::to_seconds(times.end));
    return out;
  }
};

TEST_P(Records, PagesInBothDirectionsFromAnyCursor) {
  play([&](const store::View& view) {
    for (int round = 0; round < 30 && !HasFailure(); ++round) {
      const Wanted wanted = some_match();
      const Times times = some_times();
      pb::Request request;
      pb::RecordsRequest& records = *request.mutable_records();
      *records.mutable_match() = wanted.match;
      *records.mutable_range() = range(times);
      records.set_unfolded(one_in(5));
      records.set_backward(one_in(2));
      records.set_limit(1 + below(one_in(2) ? 8 : 200));
      if (one_in(2)) records.set_cursor(below(world.facts.size() + 1));

      Lines expected;
      for (const pb::Record& row : replayed(wanted, times, !records.unfolded())) {
        if (!records.has_cursor() || (row.position() < records.cursor()) == records.backward()) {
          expected.push_back(line(row));
        }
      }
      if (records.backward()) std::ranges::reverse(expected);
      EXPECT_THAT(paged(view, request), testing::ContainerEq(expected)) << request.ShortDebugString();
    }
  });
}

TEST_P(Records, ScanVisitsEachMatch) {
  play([&](const store::View& view) {
    for (int round = 0; round < 10; ++round) {
      const Wanted wanted = some_match();
      const Times times = some_times();
      Lines expected;
      for (const pb::Record& row : replayed(wanted, times, false)) expected.push_back(line(row));
      Lines lines;
      pb::Record filled;
      query::scan(view, wanted.match, range(times), {}, [&](const query::Row& row) {
        query::fill_record(view.catalog(), row, filled);
        lines.push_back(line(filled));
        return true;
      });
      ASSERT_THAT(lines, testing::ContainerEq(expected)) << wanted.match.ShortDebugString() << times.text();
    }
  });
}

TEST_P(Records, InspectShowsValuesThenAndWhatChanged) {
  play([&](const store::View& view) {
    for (int round = 0; round < 30; ++round) {
      const Fact& fact = world.facts[below(world.facts.size())];
      const pb::InspectReply reply =
          ask(view, "inspect { position: " + std::to_string(fact.position) + " }").inspect();
      if (fact.lost) {
        ASSERT_EQ(reply.record().kind(), pb::KIND_GAP);
        continue;
      }
      ASSERT_EQ(line(reply.record()), line(record(fact)));
      if (fact.machine == 0) continue;

      Position head = fact.position;
      while (world.facts[head].step.joined) --head;
      std::map<std::string, double> earlier;
      for (Position before = head; before > 0 && !world.facts[before - 1].lost; --before) {
        const Fact& other = world.facts[before - 1];
        if (other.machine != fact.machine || other.step.kind > Kind::refusal) continue;
        earlier = other.after->at(fact.machine).values;
        // The first values follow the record that they belong to.
        for (Position next = earlier.empty() ? before : head; next < head; ++next) {
          const Fact& value = world.facts[next];
          if (value.lost || value.machine != fact.machine || value.step.kind != Kind::value) break;
          const auto& values = value.after->at(fact.machine).values;
          if (values.size() == earlier.size()) break;
          earlier = values;
        }
        break;
      }
      Lines expected;
      const Cast cast = cast_before(fact.position + (fact.step.kind == Kind::ended ? 0 : 1));
      for (const auto& [name, value] : cast.at(fact.machine).values) {
        const bool changed = earlier.contains(name) && earlier[name] != value;
        expected.push_back(name + std::to_string(value) + (changed ? std::to_string(earlier[name]) : ""));
      }
      Lines values;
      for (const pb::NamedValue& value : reply.values()) {
        values.push_back(value.name() + std::to_string(value.value().number()) +
                         (value.changed() ? std::to_string(value.before().number()) : ""));
      }
      ASSERT_THAT(values, testing::UnorderedElementsAreArray(expected)) << fact.position;
    }
  });
}

TEST_P(Records, WhyGivesTheEntriesAndTheRefusalsSince) {
  play([&](const store::View& view) {
    for (int round = 0; round < 20; ++round) {
      const Micros time = some_time();
      const Position position = position_after(time);
      const Cast cast = cast_before(position);
      if (cast.empty()) continue;
      const auto& [id, actor] = *std::next(cast.begin(), below(cast.size()));
      const std::string request =
          "why { machine: '#" + std::to_string(id) + "' at { time: " + seconds(time) + " } }";
      SCOPED_TRACE(request);
      const pb::WhyReply reply = ask(view, request).why();
      if (gap_at(time) != nullptr) {
        ASSERT_THAT(reply.lines(), testing::ElementsAre(testing::HasSubstr("has a gap")));
        continue;
      }
      // An entry is in doubt if a gap follows it at the same time.
      const auto in_doubt = [&](const Stay& stay) {
        return std::ranges::any_of(world.gaps, [&](const store::Gap& gap) {
          return gap.end > stay.entry && (gap.first <= stay.entry || gap.end_time == stay.since);
        });
      };
      Lines expected;
      Lines entries;
      Position since = 0;
      for (const Stay& stay : actor.stays) {
        if (!in_doubt(stay)) expected.push_back(line(record(world.facts[stay.entry])));
        since = std::max(since, stay.entry);
      }
      for (const pb::InspectReply& entry : reply.entries()) entries.push_back(line(entry.record()));
      ASSERT_THAT(entries, testing::UnorderedElementsAreArray(expected));

      const std::uint64_t machine = id;
      const Wanted refusals{.passes = [&](const Fact& fact) {
        return fact.machine == machine && fact.step.kind == Kind::refusal && fact.position > since;
      }};
      expected.clear();
      for (const pb::Record& row : replayed(refusals, {Micros(), time}, true)) {
        if (row.kind() != pb::KIND_GAP) expected.push_back(line(row));
      }
      Lines refused;
      for (const pb::Record& row : reply.refusals()) refused.push_back(line(row));
      ASSERT_THAT(refused, testing::ContainerEq(expected));
    }
  });
}

TEST_P(Records, BookmarksAreAllThoseRecorded) {
  play([&](const store::View& view) {
    Lines expected;
    for (const Fact& fact : world.facts) {
      if (!fact.lost && fact.step.kind == Kind::bookmark)
        expected.push_back(seconds(fact.time) + fact.extra.text);
    }
    Lines marks;
    const pb::Reply reply = ask(view, "bookmarks {}");
    for (const pb::Bookmark& mark : reply.bookmarks().bookmarks())
      marks.push_back(seconds(micros(mark.time())) + mark.text());
    EXPECT_EQ(marks, expected);
  });
}

INSTANTIATE_TEST_SUITE_P(Seeds, Records, testing::Range(1, 9));

}  // namespace
}  // namespace statescope::test
