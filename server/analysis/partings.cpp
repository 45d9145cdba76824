// The first step at which matching machines of two recordings differ. Two machines match if each is the
// nth of its name and chart. Both recordings are read side by side, and only the lead of one is kept.
#include <array>
#include <map>
#include <unordered_map>

#include "model/detail.hpp"
#include "server/analysis/analyses.hpp"
#include "server/analysis/clocks.hpp"
#include "server/analysis/wording.hpp"
#include "server/query/walk.hpp"

namespace statescope::analysis {
namespace {

constexpr std::size_t most_pairs = 1'000'000;
constexpr std::size_t most_queued = 4'000'000;
constexpr std::size_t most_shown = 100;

struct Taken {
  // The same number on both sides for the same names; 0 for no step.
  std::uint32_t words = 0;
  Micros time{};
};

struct Pair {
  // The steps from `head` on are those that side `ahead` has made and the other has not.
  std::vector<Taken> queue;
  std::uint32_t head = 0;
  std::uint8_t ahead = 0;
  // Steps were left out for want of room.
  bool cut = false;
  bool done = false;
  std::uint64_t agreed = 0;
};

struct Parting {
  std::size_t pair = 0;
  std::array<Taken, 2> steps;

  [[nodiscard]] Micros time() const { return std::min(steps[0].time, steps[1].time); }
};

class Comparison {
 public:
  Comparison(const Reader& a, const Reader& b, const std::string& chart) : sides_{Side(a), Side(b)} {
    match_lives(chart);
    for (Side& side : sides_) name_steps(side);
  }

  void run(pb::DiffReply& reply) {
    while (!sides_[0].over || !sides_[1].over) {
      read(sides_[0].over || (!sides_[1].over && sides_[1].queued < sides_[0].queued) ? 1 : 0);
    }
    for (std::size_t number = 0; number < pairs_.size(); ++number) {
      const Pair& pair = pairs_[number];
      if (pair.done || pair.head == pair.queue.size()) continue;
      // A recording that just stops sooner does not differ.
      const Taken step = pair.queue[pair.head];
      if (step.time + std::chrono::seconds(1) < sides_[1 - pair.ahead].until) part(number, {0, step.time});
    }
    trim();
    reply.set_matched(pairs_.size());
    reply.set_parted(parted_);
    for (const Parting& parting : partings_) describe(parting, *reply.add_differences());
    if (sides_[0].gap || sides_[1].gap) reply.add_notes("machines were compared only up to the first gap");
    if (too_many_)
      reply.add_notes("machines were not compared, since a side has over 1,000,000; name a chart");
    if (undecided_ != 0)
      reply.add_notes(counted(undecided_, "machine") + " ran too far apart to compare to the end");
  }

 private:
  struct Side {
    explicit Side(const Reader& of)
        : reader(of), walk(of, {0, of.view.end()}, query::Direction::forward), until(of.view.time()) {}

    const Reader& reader;
    query::Walk walk;
    // Its records are known up to this time.
    Micros until;
    std::unordered_map<MachineId, std::uint32_t> pair_of_machine;
    // Each is one more than a pair's number, or 0.
    std::vector<std::uint32_t> pair_of_slot;
    // By step id.
    std::vector<std::uint32_t> words{0};
    std::size_t queued = 0;
    bool over = false;
    bool gap = false;
  };

  void match_lives(const std::string& chart) {
    std::map<std::pair<std::string, std::string>, std::array<std::vector<MachineId>, 2>> by_name;
    for (std::size_t which = 0; which < 2; ++which) {
      const Reader& reader = sides_[which].reader;
      std::size_t lives = 0;
      reader.view.each_life([&](const store::Life& life) {
        reader.check_stop();
        const std::string& name = reader.catalog.chart(life.chart).name;
        if (!chart_wanted(chart, name)) return true;
        too_many_ = too_many_ || ++lives > most_pairs;
        if (!too_many_) by_name[{name, life.name}][which].push_back(life.id);
        return !too_many_;
      });
    }
    if (too_many_) return;
    for (const auto& [name, ids] : by_name) {
      // Lives come latest first.
      for (auto a = ids[0].rbegin(), b = ids[1].rbegin(); a != ids[0].rend() && b != ids[1].rend();
           ++a, ++b) {
        machines_.push_back({*a, *b});
        sides_[0].pair_of_machine[*a] = sides_[1].pair_of_machine[*b] = machines_.size();
      }
    }
    pairs_.resize(machines_.size());
  }

  void name_steps(Side& side) {
    const model::Catalog& catalog = side.reader.catalog;
    for (std::uint32_t id = 1; id <= catalog.step_count(); ++id) {
      const Step& step = catalog.step(StepId{id});
      const model::ChartDef& chart = catalog.chart(step.chart);
      std::uint32_t& words = side.words.emplace_back();
      if (step.kind != Kind::began && step.kind != Kind::transition && step.kind != Kind::rewind) continue;
      std::string text = arrow(chart.path(step.from), chart.path(step.to), chart.event(step.event));
      if (step.kind != Kind::transition) text.insert(0, step.kind == Kind::began ? "began " : "rewind ");
      const auto [known, fresh] = numbers_.try_emplace(text, texts_.size());
      if (fresh) texts_.push_back(text);
      words = known->second;
    }
  }

  void read(std::uint8_t which) {
    Side& side = sides_[which];
    const query::Excerpt* excerpt = parted_ + undecided_ == pairs_.size() ? nullptr : side.walk.next();
    side.gap = excerpt != nullptr && excerpt->gap;
    side.over = excerpt == nullptr || side.gap;
    if (side.gap) side.until = excerpt->gap->start_time;
    if (side.over) return;
    const model::Records& records = *excerpt->records;
    const std::span<const model::Move> moves = side.reader.catalog.moves();
    std::uint32_t index = excerpt->begin;
    for (const model::Stamp& stamp : records.stamps_from(index)) {
      for (; index < std::min(stamp.end, excerpt->end); ++index) {
        const std::uint32_t step = records.steps[index];
        if (side.words[step] == 0 || records.slots[index] >= model::max_slots) continue;
        std::uint32_t& pair = grown(side.pair_of_slot, records.slots[index]);
        if (moves[step].kind == Kind::began && !moves[step].joined) {
          const auto found = side.pair_of_machine.find(model::read_detail(records.detail_of(index)).machine);
          pair = found == side.pair_of_machine.end() ? 0 : found->second;
        }
        if (pair != 0) take(which, pair - 1, {side.words[step], stamp.time});
      }
    }
  }

  void take(std::uint8_t which, std::size_t number, Taken step) {
    Pair& pair = pairs_[number];
    if (pair.done) return;
    if (pair.head == pair.queue.size() || pair.ahead == which) {
      if (pair.ahead != which && pair.cut) {
        ++undecided_;
        pair.done = true;
        return;
      }
      pair.ahead = which;
      // Once the other side is over, only the first step that it lacks matters.
      if (sides_[1 - which].over && pair.head != pair.queue.size()) return;
      pair.cut = pair.cut || sides_[which].queued >= most_queued;
      if (pair.cut) return;
      pair.queue.push_back(step);
      ++sides_[which].queued;
    } else if (pair.queue[pair.head].words != step.words) {
      part(number, step);
    } else {
      ++pair.agreed;
      --sides_[pair.ahead].queued;
      if (++pair.head * 2 < pair.queue.size()) return;
      pair.queue.erase(pair.queue.begin(), pair.queue.begin() + std::exchange(pair.head, 0));
      if (pair.queue.empty() && pair.queue.capacity() > 256) pair.queue.shrink_to_fit();
    }
  }

  // `step` is that of the side which was behind.
  void part(std::size_t number, Taken step) {
    Pair& pair = pairs_[number];
    Parting& parting = partings_.emplace_back(Parting{number, {step, step}});
    parting.steps[pair.ahead] = pair.queue[pair.head];
    sides_[pair.ahead].queued -= pair.queue.size() - pair.head;
    pair = {.done = true, .agreed = pair.agreed};
    if (++parted_ % (8 * most_shown) == 0) trim();
  }

  void trim() {
    std::ranges::sort(partings_, {},
                      [](const Parting& parting) { return std::pair(parting.time(), parting.pair); });
    partings_.resize(std::min(partings_.size(), most_shown));
  }

  void describe(const Parting& parting, pb::Difference& out) const {
    const auto [id_a, id_b] = machines_[parting.pair];
    const store::Life life = sides_[0].reader.view.life(id_a).value_or(store::Life{});
    const auto what = [&](const Taken& step) {
      return step.words == 0 ? "nothing more" : texts_[step.words] + " at " + in_seconds(step.time);
    };
    out.set_kind("parting");
    out.set_chart(sides_[0].reader.catalog.chart(life.chart).name);
    out.set_subject(life.name);
    out.set_a(texts_[parting.steps[0].words]);
    out.set_b(texts_[parting.steps[1].words]);
    out.set_machine_id_a(raw(id_a));
    out.set_machine_id_b(raw(id_b));
    out.set_time_a(store::to_seconds(parting.steps[0].time));
    out.set_time_b(store::to_seconds(parting.steps[1].time));
    out.set_agreed(pairs_[parting.pair].agreed);
    out.set_message(life.name + " parts after " + counted(out.agreed(), "step") + ": in A " +
                    what(parting.steps[0]) + ", in B " + what(parting.steps[1]));
  }

  std::array<Side, 2> sides_;
  // Both by pair number.
  std::vector<Pair> pairs_;
  std::vector<std::array<MachineId, 2>> machines_;
  std::vector<std::string> texts_{1};
  std::map<std::string, std::uint32_t> numbers_;
  std::vector<Parting> partings_;
  std::uint64_t parted_ = 0;
  std::uint64_t undecided_ = 0;
  bool too_many_ = false;
};

}  // namespace

pb::DiffReply partings(const Reader& a, const Reader& b, const std::string& chart) {
  pb::DiffReply reply;
  Comparison(a, b, chart).run(reply);
  return reply;
}

}  // namespace statescope::analysis
