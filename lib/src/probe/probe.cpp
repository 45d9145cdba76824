#include "statescope/probe.hpp"

#include <algorithm>
#include <optional>

#include "probe/tables.hpp"

namespace statescope {
namespace detail {

// Shared, so that a handler may destroy its own probe.
class ProbeCore final : public Subject, public std::enable_shared_from_this<ProbeCore> {
 public:
  ProbeCore(std::shared_ptr<ProbeTables> chart, std::string_view name)
      : tables(std::move(chart)), track(tables->link(), name, {}, this) {}

  void enter(StateId state, std::string_view event_name, const Probe::Site& site) {
    if (active_.empty()) {
      active_ = {state};
      return track.begin(active_);
    }
    if (std::ranges::find(active_, state) != active_.end()) return;
    StepKey change{.cause = Cause::code,
                   .to = state,
                   .event = tables->event(event_name),
                   .line = site.line(),
                   .file = site.file_name()};
    if (running_ != nullptr && running_->verb == Verb::force) change.cause = Cause::command;
    if (running_ != nullptr && running_->verb == Verb::send && event_name.empty()) {
      change.event = tables->event(running_->name);
    }
    if (raw(change.event) != 0) change.cause = Cause::event;
    verdict_ = Reason::none;

    if (tables->has_regions()) return enter_region(change);
    change.from = std::exchange(active_.front(), state);
    const StepId step = tables->step(change);
    if (!track.try_write(step)) track.write(step, extra());
  }

  void refuse(std::string_view event_name, Reason reason) {
    if (verdict_ != Reason::none) verdict_ = reason;
    track.write(tables->link().intern({.kind = Kind::refusal,
                                       .from = active_.empty() ? StateId{} : active_.front(),
                                       .event = tables->event(event_name),
                                       .cause = Cause::event,
                                       .reason = reason}),
                extra());
  }

  void support(bool Supports::* what) {
    if (std::exchange(supports_.*what, true)) return;
    track.set_supports(supports_);
    if (!active_.empty()) track.begin(active_);
  }

  void end() {
    track.end();
    active_.clear();
  }

  [[nodiscard]] bool may_step() { return std::exchange(step_due_, false) || !track.held(); }

  Outcome run(const Command& command) override {
    if (command.verb == Verb::step) {
      step_due_ = true;
      return {};
    }
    const auto alive = shared_from_this();
    running_ = &command;
    verdict_ = Reason::declined;
    Outcome outcome = command.verb == Verb::force ? force(command.name) : send(command);
    running_ = nullptr;
    return outcome;
  }

  [[nodiscard]] std::vector<StateId> leaves() const override { return active_; }

  const std::shared_ptr<ProbeTables> tables;
  Track track;
  std::function<void(std::size_t, std::string_view)> on_force;
  bool force_listed_only = false;
  std::function<void(std::string_view, const Value&)> on_send;

 private:
  [[nodiscard]] Extra extra() const {
    return {.payload = running_ != nullptr && running_->value != Value{} ? &running_->value : nullptr};
  }

  void enter_region(StepKey change) {
    const StateId state = change.to;
    std::vector<StepId> steps;
    std::erase_if(active_, [&](StateId leaf) {
      if (tables->in_different_regions(leaf, state)) return false;
      change.from = leaf;
      steps.push_back(tables->step(change));
      change.to = {};
      change.joined = true;
      return true;
    });
    if (steps.empty()) steps.push_back(tables->step(change));
    active_.push_back(state);
    track.write(steps, extra());
  }

  [[nodiscard]] Outcome verdict() const {
    return {verdict_, verdict_ == Reason::declined ? "the game's handler ran, and reported no change" : ""};
  }

  Outcome force(const std::string& name) {
    Outcome unknown{Reason::unknown_state, {}};
    std::string path;
    const StateId state = tables->read([&](const model::ChartDef& chart) {
      const std::vector<StateId> found = chart.find_states(name);
      if (found.size() == 1) path = chart.path(found.front());
      if (found.empty()) unknown.message = chart.no_such_state(name);
      if (found.size() > 1)
        unknown.message = "several states are called \"" + name + "\"; give the whole path";
      return found.size() == 1 ? found.front() : StateId{};
    });
    if (raw(state) == 0) return unknown;
    if (std::ranges::find(active_, state) != active_.end()) return {Reason::already_there, {}};
    const std::optional<std::size_t> index = tables->index_of(state);
    if (!index && force_listed_only) {
      return {Reason::unsupported, "\"" + path + "\" is not among the chart's listed states"};
    }
    on_force(index.value_or(0), path);
    return verdict();
  }

  Outcome send(const Command& command) {
    const std::string known = tables->read([&](const model::ChartDef& chart) {
      return std::string(chart.event(chart.find_event(command.name)));
    });
    on_send(known.empty() ? command.name : known, command.value);
    if (verdict_ != Reason::declined || !known.empty()) return verdict();
    return {Reason::unknown_event,
            tables->read([&](const model::ChartDef& chart) { return chart.no_such_event(command.name); })};
  }

  std::vector<StateId> active_;
  Supports supports_;
  bool step_due_ = false;
  // The command whose handler is running, and what has come of it so far.
  const Command* running_ = nullptr;
  Reason verdict_ = Reason::none;
};

}  // namespace detail

ProbeChart::ProbeChart(Scope& scope, std::string_view name, const Shape& shape)
    : tables_(std::make_shared<detail::ProbeTables>(scope, name, shape)) {}

Probe::Probe(const ProbeChart& chart, std::string_view name)
    : core_(std::make_shared<detail::ProbeCore>(chart.tables_, name)) {}

Probe::~Probe() { end(); }

Probe& Probe::operator=(Probe&& other) noexcept {
  if (this != &other) end();
  core_.swap(other.core_);
  return *this;
}

void Probe::report(std::string_view path, std::string_view event, Site site) {
  core_->enter(core_->tables->state(path), event, site);
}

void Probe::report_index(std::size_t index, std::string_view event, const Site& site) {
  core_->enter(core_->tables->state(index), event, site);
}

void Probe::refuse(std::string_view event, Reason reason) { core_->refuse(event, reason); }

void Probe::set_force(std::function<void(std::size_t, std::string_view)> handler, bool listed_only) {
  core_->on_force = std::move(handler);
  core_->force_listed_only = listed_only;
  core_->support(&Supports::force);
}

void Probe::on_send(std::function<void(std::string_view, const Value&)> handler) {
  core_->on_send = std::move(handler);
  core_->support(&Supports::send);
}

void Probe::allow_pause() { core_->support(&Supports::pause); }

bool Probe::may_step() { return core_->may_step(); }

void Probe::mark_polled() { core_->support(&Supports::polled); }

void Probe::expose(Exposed value) { core_->track.expose(std::move(value)); }

void Probe::record_values() { core_->track.record_values(); }

void Probe::end() {
  if (core_ != nullptr) core_->end();
}

}  // namespace statescope
