#include "fsm/blueprint.hpp"

#include <algorithm>
#include <utility>

namespace statescope::detail {
namespace {

constexpr Cells no_cells;

// A table larger than this would cost more in cache misses than it saves.
constexpr std::size_t max_cells = std::size_t{1} << 20U;

void define_states(ChartLink& link, const Tables& tables, std::size_t known) {
  for (std::size_t id = known; id < tables.states.size(); ++id) {
    const Vertex& state = tables.states[id];
    const Vertex& parent = tables[state.parent];
    const bool initial = !parent.is_parallel() && std::ranges::any_of(parent.defaults, [&](StateId first) {
      return raw(first) == id || tables.below(first, StateId(id));
    });
    link.add_state({.parent = state.parent,
                    .name = state.name,
                    .kind = state.kind,
                    .initial = initial,
                    .limit = state.limit,
                    .resting = state.resting});
  }
}

EdgeId define_edge(ChartLink& link, const Tables& tables, const Edge& edge) {
  EdgeDef def{.from = edge.from, .to = edge.to, .event = edge.event, .guard = edge.guard_name};
  if (edge.after)
    def.after = std::chrono::round<Micros>(std::max(edge.after->load(), std::chrono::nanoseconds(0)));
  const EdgeId id = link.add_edge(std::move(def));
  if (edge.after) {
    const Vertex& from = tables[edge.from];
    const auto place = std::ranges::find(from.timers, &edge) - from.timers.begin();
    link.add_timer(
        id,
        (edge.from == root ? "any" : from.path) + ".after" + (place == 0 ? "" : std::to_string(place + 1)),
        [length = edge.after](Duration tuned) { length->store(tuned); });
  }
  return id;
}

}  // namespace

void Editor::edit(const std::function<void(ChartSpec&)>& change) const { blueprint_->edit(change); }

EventId Editor::event(EventRef event) const {
  return raw(event.id) != 0 ? event.id : blueprint_->event(event.name);
}

EventId Editor::done_event(StateId state) const {
  std::string path;
  edit([&](ChartSpec& chart) { path = chart.states[raw(state)].path; });
  return blueprint_->event(done_event_name(path));
}

void Blueprint::changed() {
  tables_ = nullptr;
  for (const auto& binding : bindings_) binding->cells = &no_cells;
}

void Blueprint::edit(const std::function<void(ChartSpec&)>& change) {
  const std::lock_guard lock(mutex_);
  change(spec_);
  changed();
}

void Blueprint::note_clash(const std::string& known, std::string_view spelt) {
  std::string clash = "chart " + name_ + " has states \"" + known + "\" and \"" + std::string(spelt) +
                      "\", which differ only by case and so are one state; rename one, or spell both alike";
  if (std::ranges::find(clashes_, clash) != clashes_.end()) return;
  clashes_.push_back(std::move(clash));
  changed();
}

StateId Blueprint::state(std::string_view path, bool* added) {
  const std::lock_guard lock(mutex_);
  StateId id = root;
  for (std::size_t start = 0; start <= path.size();) {
    const std::size_t slash = std::min(path.find('/', start), path.size());
    const std::string_view name = path.substr(start, slash - start);
    const auto [known, fresh] = state_ids_.emplace(path.substr(0, slash), StateId(spec_.states.size()));
    if (fresh) {
      spec_.states.push_back(
          {.parent = id, .name = std::string(name), .path = known->first, .lasting_path = known->first});
      changed();
    } else if (spec_.states[raw(known->second)].name != name) {
      note_clash(known->first, path.substr(0, slash));
    }
    if (added != nullptr) *added = fresh;
    id = known->second;
    start = slash + 1;
  }
  return id;
}

EventId Blueprint::event(std::string_view name) {
  const std::lock_guard lock(mutex_);
  if (const auto known = event_ids_.find(name); known != event_ids_.end()) return known->second;
  const EventId id{static_cast<std::uint32_t>(spec_.events.size())};
  event_ids_.emplace(spec_.events.emplace_back(name), id);
  changed();
  return id;
}

std::shared_ptr<const Tables> Blueprint::tables() {
  const std::lock_guard lock(mutex_);
  if (tables_ == nullptr) tables_ = std::make_shared<const Tables>(name_, options_, spec_);
  return tables_;
}

std::vector<std::string> Blueprint::clashes() {
  const std::lock_guard lock(mutex_);
  return clashes_;
}

std::shared_ptr<Binding> Blueprint::bind(Scope& scope) {
  const std::lock_guard lock(mutex_);
  for (const auto& binding : bindings_) {
    if (binding->link.belongs_to(scope)) return binding;
  }
  std::erase_if(bindings_,
                [](const auto& binding) { return binding.use_count() == 1 && !binding->link.recording(); });
  const auto& binding = bindings_.emplace_back(std::make_shared<Binding>(ChartLink(scope, name_)));
  binding->cells = &no_cells;
  return binding;
}

std::shared_ptr<Edition> Blueprint::publish(Binding& binding) {
  const std::lock_guard lock(mutex_);
  if (binding.cells != &no_cells) return binding.latest;
  auto edition = std::make_shared<Edition>();
  edition->tables = tables();
  const Tables& now = *edition->tables;
  const Tables* const before = binding.latest ? binding.latest->tables.get() : nullptr;

  define_states(binding.link, now, before == nullptr ? 1 : before->states.size());
  for (std::size_t id = before == nullptr ? 1 : before->events.size(); id < now.events.size(); ++id) {
    binding.link.add_event(now.events[id]);
  }
  if (before != nullptr) edition->edge_ids = binding.latest->edge_ids;
  edition->edge_ids.resize(now.edges.size());
  for (const Edge& edge : now.edges) {
    EdgeId& id = edition->edge_ids[edge.index];
    if (raw(id) == 0 && edge.unknown_target.empty()) id = define_edge(binding.link, now, edge);
  }
  if (!now.edges.empty() && now.states.size() * now.events.size() <= max_cells) {
    edition->cells = std::vector<Cell>(now.states.size() * now.events.size());
    edition->at = edition->cells.data();
    edition->events = now.events.size();
  }
  for (; clashes_logged_ < clashes_.size(); ++clashes_logged_) binding.link.log(clashes_[clashes_logged_]);

  if (binding.latest) binding.latest->next = edition;
  binding.latest = std::move(edition);
  binding.cells = binding.latest.get();
  return binding.latest;
}

}  // namespace statescope::detail

namespace statescope {

BasicChart::BasicChart(std::string_view name, ChartOptions options)
    : editor_(std::make_shared<detail::Blueprint>(name, options)) {}

EventId BasicChart::event(std::string_view name) { return editor_.blueprint()->event(name); }

StateId BasicChart::add_state(std::string_view path) { return editor_.blueprint()->state(path); }

StateId BasicChart::find(std::string_view state) const {
  return editor_.blueprint()->tables()->find(StateRef(state));
}

}  // namespace statescope
