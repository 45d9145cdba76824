// bench_query [--transitions N]: times the query layer on a recording of the crowd workload. Prints one JSON
// object a line, with `name` and the median `ms`; the first two also have `scan_ms`, the time of a plain scan
// that gives the same answer, and the `ratio` of the two.
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "model/catalog_wire.hpp"
#include "model/detail.hpp"
#include "server/ingest/builder.hpp"
#include "server/query/answer.hpp"
#include "server/query/cache.hpp"
#include "server/query/reader.hpp"
#include "server/query/scan.hpp"

namespace statescope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t machines = 10'000;
constexpr std::uint32_t states = 8;
constexpr std::uint32_t edges_a_state = 3;
constexpr std::uint32_t transitions_a_frame = 500;
constexpr int screen_lanes = 40;
constexpr int screen_pixels = 1'500;

// Plays the game straight into a builder. Step 1 is "began", and the rest are the edges in order.
class Crowd {
 public:
  explicit Crowd(const fs::path& path) : builder_(path, hello()) {
    const ChartId chart = catalog_.add_chart("Enemy");
    std::string message = model::encode_chart(catalog_, chart);
    for (const char* name : {"Idle", "Patrol", "Alert", "Chase", "Attack", "Flee", "Stunned", "Dead"}) {
      message += model::encode_state(catalog_, chart, catalog_.add_state(chart, {.name = name}));
    }
    for (int event = 0; event < 10; ++event) {
      message +=
          model::encode_event(catalog_, chart, catalog_.add_event(chart, "Event" + std::to_string(event)));
    }
    message += model::encode_step(catalog_, catalog_.add_step({chart, Kind::began, {}, StateId{1}}));
    for (std::uint32_t edge = 0; edge < states * edges_a_state; ++edge) {
      const std::uint32_t from = edge / edges_a_state;
      const StateId to{(from + 1 + edge % edges_a_state * 2) % states + 1};
      message += model::encode_step(catalog_, catalog_.add_step({chart, Kind::transition, StateId{from + 1},
                                                                 to, EventId{edge % 10 + 1}}));
    }
    builder_.take_catalog(message);

    for (std::uint32_t slot = 1; slot <= machines; ++slot) {
      const std::string name = "enemy/" + std::to_string(slot - 1);
      std::string detail;
      model::encode_detail({.machine = MachineId{slot}, .name = name}, detail);
      batch_.slots.push_back(slot);
      batch_.steps.push_back(1);
      batch_.add_detail(detail);
    }
    send();
  }

  void play_frame() {
    for (std::uint32_t i = 0; i < transitions_a_frame; ++i) {
      const std::uint64_t bits = random_();
      const std::uint32_t machine = (bits >> 32U) % machines;
      const std::uint32_t step = 2 + state_[machine] * edges_a_state + (bits & 0xffffffU) % edges_a_state;
      state_[machine] = raw(catalog_.moves()[step].to) - 1;
      batch_.slots.push_back(machine + 1);
      batch_.steps.push_back(step);
    }
    ++frame_;
    send();
  }

  ingest::Builder& builder() { return builder_; }

 private:
  static pb::Hello hello() {
    pb::Hello hello;
    hello.set_protocol(1);
    hello.set_recording("bench-query");
    return hello;
  }

  void send() {
    const Micros time(frame_ * 1'000'000 / 60);
    batch_.stamp({.time = time, .frame = frame_, .wall = time});
    builder_.take_records(batch_);
    batch_.clear(batch_.end());
    if (frame_ % 2'000 == 0) builder_.commit();
  }

  ingest::Builder builder_;
  model::Catalog catalog_;
  model::Records batch_;
  std::array<std::uint32_t, machines> state_{};
  std::uint64_t frame_ = 0;
  std::mt19937_64 random_{1};
};

// `before` is not timed.
template <class Run, class Before = void (*)(int)>
double median_ms(int runs, Run run, Before before = [](int) {}) {
  std::vector<double> times;
  for (int i = 0; i < runs; ++i) {
    before(i);
    const auto start = std::chrono::steady_clock::now();
    run(i);
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void print(const std::string& name, double ms, double scan_ms = 0) {
  std::printf(R"({"name":"%s","ms":%.3f)", name.c_str(), ms);
  if (scan_ms != 0) std::printf(R"(,"scan_ms":%.3f,"ratio":%.1f)", scan_ms, scan_ms / ms);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf(",\"peak_mib\":%ld}\n", usage.ru_maxrss / 1024);
  std::fflush(stdout);
}

void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("the query and the scan differ: ") + what);
}

// Calls `visit(position, slot, step)` for each record up to a time.
template <class Visit>
void plain_scan(const store::View& view, Micros until, Visit visit) {
  for (std::size_t block = 0; block < view.block_count(); ++block) {
    const auto records = view.records(block);
    const auto later = std::ranges::upper_bound(records->stamps, until, {}, &model::Stamp::time);
    const std::uint32_t end = later == records->stamps.begin() ? 0 : later[-1].end;
    const model::Slot* const slots = records->slots.data();
    const std::uint32_t* const steps = records->steps.data();
    for (std::uint32_t index = 0; index < end; ++index)
      visit(records->first + index, slots[index], steps[index]);
    if (later != records->stamps.end()) return;
  }
}

// Spread over the whole recording, so that nothing decoded for one run serves the next.
double spread(const store::View& view, int run) {
  return store::to_seconds(view.time()) * ((run * 37 + 11) % 101) / 101;
}

void time_states(const store::View& view) {
  const auto states_at = [&](double time) {
    const query::Reader reader(view, {});
    pb::Moment moment;
    moment.set_time(time);
    return reader.states_before(reader.place(moment).position);
  };
  const Micros late = view.time() - Micros(1);
  std::vector<StateId> leaves(machines + 1);
  const model::Move* const moves = view.catalog().moves().data();
  const double scan_ms = median_ms(3, [&](int) {
    plain_scan(view, late,
               [&](model::Position, model::Slot slot, std::uint32_t step) { leaves[slot] = moves[step].to; });
  });
  expect(std::ranges::equal(states_at(store::to_seconds(late)).cells(), leaves, {},
                            &model::Machines::Cell::leaf),
         "states");
  print("all states at a time",
        median_ms(41, [&](int run) { static_cast<void>(states_at(spread(view, run))); }), scan_ms);
}

void time_history(const store::View& view) {
  const auto history = [&](int machine) {
    pb::Match match;
    match.set_machine("enemy/" + std::to_string(machine));
    std::vector<model::Position> positions;
    query::scan(view, match, {}, {}, [&](const query::Row& row) {
      positions.push_back(row.position);
      return true;
    });
    return positions;
  };
  std::vector<model::Position> scanned;
  const double scan_ms = median_ms(3, [&](int) {
    scanned.clear();
    plain_scan(view, Micros::max(), [&](model::Position position, model::Slot slot, std::uint32_t) {
      if (slot == 1) scanned.push_back(position);
    });
  });
  const double first_ms = median_ms(1, history);
  expect(history(0) == scanned, "history");
  print("one machine's history", median_ms(21, [&](int run) { history(run * 431 + 1); }), scan_ms);
  print("one machine's history, building the index", first_ms);
}

using Fill = void (*)(pb::Request& request, double time, double length);

void fill_range(pb::Range& range, double time, double length) {
  range.set_start(time - length);
  range.set_end(time);
}

void fill_lanes(pb::Request& request, double time, double length) {
  for (int lane = 1; lane <= screen_lanes; ++lane) request.mutable_lanes()->add_machines(lane);
  request.mutable_lanes()->set_pixels(screen_pixels);
  fill_range(*request.mutable_lanes()->mutable_range(), time, length);
}

void fill_population(pb::Request& request, double time, double length) {
  request.mutable_population()->set_pixels(screen_pixels);
  fill_range(*request.mutable_population()->mutable_range(), time, length);
}

void fill_stats(pb::Request& request, double time, double length) {
  fill_range(*request.mutable_stats()->mutable_range(), time, length);
}

// What the dashboard asks for, at a time and over the 30 s up to it.
const std::array<std::pair<const char*, Fill>, 7> views{{
    {"a page of machines",
     [](pb::Request& request, double time, double) {
       request.mutable_machines()->mutable_at()->set_time(time);
       request.mutable_machines()->set_limit(100);
     }},
    {"charts", [](pb::Request& request, double time,
                  double) { request.mutable_charts()->mutable_at()->set_time(time); }},
    {"a page of search",
     [](pb::Request& request, double time, double) {
       request.mutable_records()->mutable_match()->set_from("Chase");
       request.mutable_records()->mutable_match()->set_to("Idle");
       request.mutable_records()->mutable_range()->set_end(time);
       request.mutable_records()->set_backward(true);
     }},
    {"why",
     [](pb::Request& request, double time, double) {
       request.mutable_why()->set_machine("enemy/5000");
       request.mutable_why()->mutable_at()->set_time(time);
     }},
    {"40 lanes over 30 s", fill_lanes},
    {"population over 30 s", fill_population},
    {"stats over 30 s", fill_stats},
}};

void ask(const store::View& view, Fill fill, double time, double length) {
  pb::Request request;
  fill(request, time, length);
  static_cast<void>(query::answer(view, request, {}));
}

void run(const fs::path& folder, std::uint64_t transitions) {
  const fs::path file = folder / "crowd.statescope";
  std::vector<std::pair<std::string, double>> live;
  {
    query::set_cache({.folder = folder / "live"});
    Crowd crowd(file);
    // The live views are timed on the last frames.
    constexpr int live_frames = 1'050;
    const auto frames = static_cast<std::int64_t>(transitions / transitions_a_frame);
    for (std::int64_t frame = live_frames; frame < frames; ++frame) crowd.play_frame();
    std::vector<std::vector<double>> times(views.size());
    for (std::int64_t frame = 0; frame < std::min<std::int64_t>(frames, live_frames); ++frame) {
      crowd.play_frame();
      const store::View view = crowd.builder().view();
      for (std::size_t i = 0; i < views.size() && frame % 25 == 0; ++i) {
        times[i].push_back(
            median_ms(1, [&](int) { ask(view, views[i].second, store::to_seconds(view.time()), 30); }));
      }
    }
    for (std::size_t i = 0; i < views.size(); ++i) {
      std::ranges::sort(times[i]);
      live.emplace_back(std::string(views[i].first) + ", live", times[i][times[i].size() / 2]);
    }
    crowd.builder().close();
  }
  query::set_cache({.folder = folder / "closed"});
  const store::View view = store::open_file(file);
  time_states(view);
  time_history(view);
  print("every row, as an export reads them", median_ms(1, [&](int) {
          std::uint64_t rows = 0;
          query::scan(view, {}, {}, {}, [&](const query::Row&) { return ++rows != 0; });
          expect(rows == view.end(), "rows");
        }));
  const double length = store::to_seconds(view.time());
  for (const auto& whole : {std::pair<std::string, Fill>{"40 lanes", fill_lanes},
                            {"population", fill_population},
                            {"stats", fill_stats}}) {
    const auto ask_all = [&](int) { ask(view, whole.second, length, length); };
    print(whole.first + " over all, first time", median_ms(1, ask_all));
    print(whole.first + " over all", median_ms(7, ask_all));
  }
  for (const auto& [name, fill] : views) {
    print(name, median_ms(15, [&, fill = fill](int run) { ask(view, fill, spread(view, run), 30); }));
  }
  for (const auto& [name, ms] : live) print(name, ms);
}

}  // namespace
}  // namespace statescope

int main(int argc, char** argv) {
  const bool sized = argc == 3 && std::string_view(argv[1]) == "--transitions";
  const std::uint64_t transitions = sized ? std::strtoull(argv[2], nullptr, 10) : 10'000'000;
  if ((argc != 1 && !sized) || transitions < 1'000'000) {
    std::fputs("usage: bench_query [--transitions N], with N of at least 1000000\n", stderr);
    return 2;
  }
  const auto folder =
      std::filesystem::temp_directory_path() / ("statescope-bench-" + std::to_string(std::random_device{}()));
  std::filesystem::create_directory(folder);
  int status = 0;
  try {
    statescope::run(folder, transitions);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "bench_query: %s\n", failure.what());
    status = 1;
  }
  std::filesystem::remove_all(folder);
  return status;
}
