#include "statescope/probe.hpp"

#include "probe/core.hpp"

namespace statescope {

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
  core_->enter(core_->tables->state(path), event, site.file_name(), site.line());
}

void Probe::report_index(std::size_t index, std::string_view event, const Site& site) {
  core_->enter(core_->tables->state(index), event, site.file_name(), site.line());
}

void Probe::refuse(std::string_view event, Reason reason) { core_->refuse(event, reason); }

void Probe::set_force(std::function<void(std::size_t, std::string_view)> handler, bool listed_only) {
  core_->set_force(std::move(handler), listed_only);
}

void Probe::on_send(std::function<void(std::string_view, const Value&)> handler) {
  core_->set_send(std::move(handler));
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
