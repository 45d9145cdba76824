// What differs between two sides, each a recording or the sum of several.
#include <cmath>
#include <future>
#include <map>

#include "server/analysis/analyses.hpp"
#include "server/analysis/wording.hpp"

namespace statescope::analysis {
namespace {

using Edge = pb::ChartCoverage::Edge;

// Calls `visit(a, b)` for each key, with null for the side that lacks it.
template <class Items, class Key, class Visit>
void pair_up(const Items& a, const Items& b, Key key, Visit visit) {
  using Item = typename Items::value_type;
  std::map<decltype(key(*a.begin())), const Item*> unmatched;
  for (const Item& item : b) unmatched[key(item)] = &item;
  for (const Item& item : a) {
    const auto other = unmatched.extract(key(item));
    visit(&item, other ? other.mapped() : nullptr);
  }
  for (const auto& [name, item] : unmatched) visit(static_cast<const Item*>(nullptr), item);
}

class Differences {
 public:
  explicit Differences(pb::DiffReply& reply) : reply_(reply) {}

  void compare(const pb::ChartCoverage* a, const pb::ChartCoverage* b) {
    chart_ = (a != nullptr ? a : b)->chart();
    if (a == nullptr || b == nullptr) return only_in(a != nullptr, "chart", chart_);
    pair_up(
        a->states(), b->states(), [](const auto& state) { return state.path(); },
        [&](const auto* one, const auto* other) {
          if (one == nullptr) only_in(false, "state", other->path());
          if (other == nullptr) only_in(true, "state", one->path());
        });
    pair_up(
        a->edges(), b->edges(), [](const Edge& edge) { return edge.label(); },
        [&](const Edge* one, const Edge* other) { compare(one, other); });
  }

  // A shift must be large, and more than chance gives for that many stays.
  void compare(const pb::StateTotal* a, const pb::StateTotal* b) {
    if (a == nullptr || b == nullptr || std::min(a->count(), b->count()) < 3) return;
    const auto variance = [](const pb::StateTotal* side) {
      return side->spread() * side->spread() / static_cast<double>(side->count());
    };
    const double noise = std::sqrt(variance(a) + variance(b));
    const double margin = std::min(a->count(), b->count()) < 30 ? 8 : 4;
    if (std::abs(b->mean() - a->mean()) <
        std::max({0.2 * std::min(a->mean(), b->mean()), margin * noise, 0.005}))
      return;
    chart_ = a->chart();
    add("time", a->state(), in_seconds(a->mean()), in_seconds(b->mean()),
        "the mean stay in " + a->state() + " went from " + in_seconds(a->mean()) + " (" +
            counted(a->count(), "stay") + ") to " + in_seconds(b->mean()) + " (" +
            counted(b->count(), "stay") + ")");
  }

 private:
  void compare(const Edge* a, const Edge* b) {
    const std::string& label = (a != nullptr ? a : b)->label();
    const auto declared = [](const Edge* edge) { return edge != nullptr && edge->id() != 0; };
    if (declared(a) != declared(b)) only_in(declared(a), "edge", label);
    if (declared(a) && declared(b) && a->after() != b->after()) {
      add("chart", label, in_seconds(a->after()), in_seconds(b->after()),
          "the timer of " + label + " went from " + in_seconds(a->after()) + " to " + in_seconds(b->after()));
    }
    const std::uint64_t in_a = a != nullptr ? a->taken() : 0;
    const std::uint64_t in_b = b != nullptr ? b->taken() : 0;
    if ((in_a == 0) == (in_b == 0)) return;
    add("edge", label, std::to_string(in_a), std::to_string(in_b),
        label + " was taken " + counted(in_a + in_b, "time") +
            (in_a != 0 ? " in A, and never in B" : " in B, and never in A"));
  }

  void only_in(bool a, const std::string& what, const std::string& subject) {
    add("chart", subject, a ? what : "", a ? "" : what,
        what + ' ' + subject + " is only in " + (a ? "A" : "B"));
  }

  void add(const char* kind, const std::string& subject, const std::string& a, const std::string& b,
           const std::string& message) {
    pb::Difference& difference = *reply_.add_differences();
    difference.set_kind(kind);
    difference.set_chart(chart_);
    difference.set_subject(subject);
    difference.set_a(a);
    difference.set_b(b);
    difference.set_message(message);
  }

  pb::DiffReply& reply_;
  std::string chart_;
};

}  // namespace

pb::DiffReply diff(const Recordings& a, const Recordings& b, const std::string& chart) {
  // The sums take about as long as the partings, so they are read meanwhile.
  auto sums = std::async(std::launch::async, [&] { return std::pair(totals(a, chart), totals(b, chart)); });
  const store::View newest_a = a.open(a.ids.front());
  const store::View newest_b = b.open(b.ids.front());
  const pb::DiffReply parted = partings(Reader(newest_a, a.stop), Reader(newest_b, b.stop), chart);

  pb::DiffReply reply;
  const pb::CoverageReply covered_a = coverage(a, chart);
  const pb::CoverageReply covered_b = coverage(b, chart);
  *reply.mutable_recordings_a() = covered_a.recordings();
  *reply.mutable_recordings_b() = covered_b.recordings();
  if (covered_a.dropped() + covered_b.dropped() != 0) {
    reply.add_notes(counted(covered_a.dropped(), "record") + " of A and " +
                    std::to_string(covered_b.dropped()) +
                    " of B were dropped, so an edge may have been taken unseen");
  }

  Differences differences(reply);
  const auto compare = [&](const auto* one, const auto* other) { differences.compare(one, other); };
  pair_up(covered_a.charts(), covered_b.charts(), [](const auto& each) { return each.chart(); }, compare);
  auto& found = *reply.mutable_differences();
  std::stable_partition(found.pointer_begin(), found.pointer_end(),
                        [](const pb::Difference* difference) { return difference->kind() == "chart"; });
  const auto [totals_a, totals_b] = sums.get();
  pair_up(
      totals_a.states(), totals_b.states(),
      [](const auto& each) { return std::pair(each.chart(), each.state()); }, compare);
  reply.MergeFrom(parted);
  return reply;
}

}  // namespace statescope::analysis
