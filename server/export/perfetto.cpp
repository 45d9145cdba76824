// Chrome's trace JSON, which Perfetto opens: a process for each chart, and a thread for each region of
// each machine, since the slices of one thread must nest.
#include <algorithm>
#include <optional>

#include "model/detail.hpp"
#include "model/words.hpp"
#include "server/export/json_object.hpp"
#include "server/export/replay.hpp"

namespace statescope::exports {
namespace {

// The innermost child of a parallel state that holds `leaf`, or none.
StateId region_of(const model::ChartDef& chart, StateId leaf) {
  for (StateId state = leaf; raw(chart.state(state).parent) != 0; state = chart.state(state).parent) {
    if (chart.state(chart.state(state).parent).kind == StateKind::parallel) return state;
  }
  return {};
}

class Trace final : public Replayer {
 public:
  explicit Trace(Job& job)
      : job_(job), catalog_(job.view.catalog()), selection_(job), next_thread_(catalog_.chart_count() + 2) {
    job_.out = R"({"displayTimeUnit":"ms","traceEvents":[)";
    job_.out += '\n' + name_event("process_name", game_, job.view.info().game());
    slice_heads_.resize(catalog_.chart_count() + 1);
    for (std::uint32_t id = 1; id <= catalog_.chart_count(); ++id) {
      const model::ChartDef& chart = catalog_.chart(ChartId{id});
      if (!selection_.has(ChartId{id})) continue;
      emit(name_event("process_name", ids(ChartId{id}, id + 1), chart.name));
      for (const std::string& path : chart.paths) slice_heads_[id].push_back(slice_head(path));
    }
    for (const store::Note& note : job.view.notes()) {
      if (note.time >= job.start_time && note.time <= job.end_time) instant(game_, "g", note.text, note.time);
    }
  }

  void start(const model::Machines& states) override {
    for (store::Slot slot = 1; slot < states.slot_count(); ++slot) follow(states, slot, states.time);
  }

  void advance(model::Machines& states, const model::Records& records, std::uint32_t begin,
               std::uint32_t end) override {
    // `apply` calls back before each record, which is when the one before it has taken effect.
    store::Slot changed = 0;
    Micros changed_at{};
    states.apply(catalog_, records, begin, end, model::Ahead([&](std::uint32_t index, Micros now) {
                   if (changed != 0) follow(states, changed, changed_at);
                   changed = records.slots[index];
                   changed_at = now;
                   position_ = records.first + index;
                   mark(records, index, now);
                 }));
    if (changed != 0) follow(states, changed, changed_at);
  }

  void gap(const store::Gap& gap) override {
    close_all(gap.start_time);
    slice(slice_head("gap of " + std::to_string(gap.end - gap.first) + " records"), game_, gap.start_time,
          gap.end_time);
    known_from_ = std::max(known_from_, gap.end_time);
  }

  void finish() {
    close_all(job_.end_time);
    job_.out += "\n]}\n";
  }

 private:
  struct Thread {
    std::string ids;
    StateId region{};
    std::optional<model::Leaf> stay;
  };
  struct Occupant {
    MachineId id{};
    ChartId chart{};
    bool selected = false;
    std::vector<Thread> threads;
  };

  // Perfetto treats id 0 as the kernel's.
  static std::string ids(ChartId chart, std::uint64_t thread) {
    return JsonObject().integer("pid", raw(chart) + 1).integer("tid", thread).fields();
  }
  static std::string slice_head(std::string_view name) {
    return R"({"ph":"X","name":)" + json_string(name) + ',';
  }
  static std::string name_event(std::string_view what, const std::string& whose, std::string_view name) {
    const std::string args = JsonObject().text("name", name).str();
    return '{' + JsonObject().text("ph", "M").text("name", what).json("args", args).fields() + ',' + whose +
           '}';
  }

  void emit(std::string_view event) {
    job_.out.append(",\n").append(event);
    job_.reached(position_);
  }

  void slice(const std::string& head, const std::string& whose, Micros from, Micros to) {
    from = std::max(from, known_from_);
    if (to < from) return;
    std::string& out = job_.out.append(",\n").append(head).append(whose).append(R"(,"ts":)");
    append_integer(out, from.count());
    append_integer(out.append(R"(,"dur":)"), (to - from).count());
    out += '}';
    job_.reached(position_);
  }

  void instant(const std::string& whose, std::string_view scope, std::string_view name, Micros time) {
    emit('{' +
         JsonObject()
             .text("ph", "i")
             .text("s", scope)
             .text("name", name)
             .integer("ts", time.count())
             .fields() +
         ',' + whose + '}');
  }

  // What happened without a change of state.
  void mark(const model::Records& records, std::uint32_t index, Micros now) {
    const Step& step = catalog_.step(records.step(index));
    if (step.kind == Kind::transition || step.kind == Kind::began || step.kind == Kind::value) return;
    const store::Slot slot = records.slots[index];
    if (slot != 0 && occupants_[slot].threads.empty()) return;
    std::string name(step.kind == Kind::bookmark ? "" : model::word(step.kind));
    for (const std::string_view part :
         {catalog_.chart(step.chart).event(step.event), model::word(step.reason),
          model::read_detail(records.detail_of(index)).text}) {
      if (!part.empty()) name.append(name.empty() ? "" : ": ").append(part);
    }
    instant(slot == 0 ? game_ : occupants_[slot].threads[0].ids, slot == 0 ? "g" : "t", name, now);
  }

  // Brings a slot's slices in line with its leaves.
  void follow(const model::Machines& states, store::Slot slot, Micros now) {
    if (slot >= occupants_.size()) occupants_.resize(slot + 1);
    Occupant& occupant = occupants_[slot];
    const bool live = states.live(slot);
    if (live && occupant.id != states.facts(slot).id) {
      occupant = {states.facts(slot).id, states.cells()[slot].chart, selection_.has(states, slot), {}};
    }
    if (!occupant.selected) return;
    const std::vector<model::Leaf> leaves = live ? states.leaves(slot) : std::vector<model::Leaf>();
    for (Thread& thread : occupant.threads) {
      if (thread.stay && std::ranges::find(leaves, *thread.stay) == leaves.end())
        close(occupant, thread, now);
    }
    for (const model::Leaf& leaf : leaves) {
      if (std::ranges::find(occupant.threads, std::optional(leaf), &Thread::stay) != occupant.threads.end())
        continue;
      free_thread(occupant, states.facts(slot).name, leaf.state).stay = leaf;
    }
  }

  Thread& free_thread(Occupant& occupant, const std::string& machine, StateId leaf) {
    const model::ChartDef& chart = catalog_.chart(occupant.chart);
    const StateId region = region_of(chart, leaf);
    for (Thread& thread : occupant.threads) {
      if (thread.region == region && !thread.stay) return thread;
    }
    Thread& thread = occupant.threads.emplace_back(Thread{ids(occupant.chart, next_thread_++), region, {}});
    emit(name_event("thread_name", thread.ids,
                    raw(region) == 0 ? machine : machine + ": " + std::string(chart.path(region))));
    return thread;
  }

  void close(const Occupant& occupant, Thread& thread, Micros now) {
    slice(slice_heads_[raw(occupant.chart)][raw(thread.stay->state) - 1], thread.ids, thread.stay->since,
          now);
    thread.stay.reset();
  }

  void close_all(Micros now) {
    for (Occupant& occupant : occupants_) {
      for (Thread& thread : occupant.threads) {
        if (thread.stay) close(occupant, thread, now);
      }
    }
  }

  Job& job_;
  const model::Catalog& catalog_;
  const Selection selection_;
  const std::string game_ = ids(ChartId{}, 1);
  std::uint64_t next_thread_;
  store::Position position_ = job_.first;
  // No slice reaches back before the range, or into a gap.
  Micros known_from_ = job_.start_time;
  // By chart and state, and by slot.
  std::vector<std::vector<std::string>> slice_heads_;
  std::vector<Occupant> occupants_;
};

}  // namespace

void write_perfetto(Job& job) {
  Trace trace(job);
  replay(job, trace);
  trace.finish();
}

}  // namespace statescope::exports
