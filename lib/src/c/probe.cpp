// The C API's charts and probes.
#include <algorithm>

#include "c/objects.hpp"

namespace statescope::c {
namespace {

static_assert(STATESCOPE_NO_TRANSITION == raw(Reason::no_transition) &&
              STATESCOPE_GUARDS_REFUSED == raw(Reason::guards_refused) &&
              STATESCOPE_ALREADY_THERE == raw(Reason::already_there) &&
              STATESCOPE_DEFERRED == raw(Reason::deferred) && STATESCOPE_DECLINED == raw(Reason::declined));

ProbeChart::Shape shape_of(const statescope_shape& given) {
  ProbeChart::Shape shape{.states = names_of(given.states),
                          .parallel = names_of(given.parallel),
                          .events = names_of(given.events),
                          .resting = names_of(given.resting)};
  for (const statescope_limit& limit : list_of(given.limits, given.limit_count)) {
    shape.limits.emplace_back(text_of(limit.state), limit.seconds);
  }
  return shape;
}

void add_supports(CProbe& probe, std::uint32_t supports) {
  require(supports < STATESCOPE_POLLED * 2, "`supports` has a bit that means nothing");
  if ((supports & STATESCOPE_CAN_SEND) != 0) {
    probe.set_send([&probe](std::string_view event, const Value& payload) {
      const std::vector<std::string>& events = probe.chart.events;
      const auto listed = std::ranges::find(events, event);
      const auto index = static_cast<std::int32_t>(listed == events.end() ? -1 : listed - events.begin());
      probe.chart.commands->hand_over(probe, STATESCOPE_SEND, index, event, payload);
    });
  }
  if ((supports & (STATESCOPE_CAN_FORCE | STATESCOPE_CAN_FORCE_PATH)) != 0) {
    probe.set_force(
        [&probe](std::size_t index, std::string_view path) {
          const std::int32_t listed = index == CProbe::unlisted ? -1 : static_cast<std::int32_t>(index);
          probe.chart.commands->hand_over(probe, STATESCOPE_FORCE, listed, path, {});
        },
        (supports & STATESCOPE_CAN_FORCE_PATH) == 0);
  }
  if ((supports & STATESCOPE_CAN_PAUSE) != 0) probe.support(&Supports::pause);
  if ((supports & STATESCOPE_POLLED) != 0) probe.support(&Supports::polled);
}

}  // namespace

constinit Handles<CChart, HandleKind::chart> charts;
constinit Handles<CProbe, HandleKind::probe> probes;

}  // namespace statescope::c

namespace c = statescope::c;

statescope_chart statescope_chart_create(statescope_scope scope, const char* name,
                                         const statescope_shape* shape) {
  statescope_chart chart = 0;
  c::scopes.use(scope, [&](c::CScope& owner) {
    const auto given = c::shape_of(shape != nullptr ? *shape : statescope_shape{});
    auto tables = std::make_shared<statescope::detail::ProbeTables>(*owner.scope, c::text_of(name), given);
    chart = c::charts.add(
        std::make_shared<c::CChart>(c::CChart{scope, &owner.commands, std::move(tables), given.events}));
  });
  return chart;
}

statescope_status statescope_chart_add_event(statescope_chart chart, const char* name) {
  return c::charts.use(chart,
                       [&](c::CChart& object) { static_cast<void>(object.tables->event(c::text_of(name))); });
}

statescope_probe statescope_probe_create(statescope_chart chart, const char* name, uint32_t supports,
                                         void* user) {
  statescope_probe handle = 0;
  c::charts.use(chart, [&](const c::CChart& of) {
    const auto probe = std::make_shared<c::CProbe>(of, c::text_of(name), user);
    c::add_supports(*probe, supports);
    handle = probe->handle = c::probes.add(probe);
  });
  return handle;
}

statescope_status statescope_probe_destroy(statescope_probe probe) {
  return c::probes.use(probe, [&](c::CProbe& object) {
    object.end();
    c::probes.remove(probe);
  });
}

statescope_status statescope_support(statescope_probe probe, uint32_t supports) {
  return c::probes.use(probe, [&](c::CProbe& object) { c::add_supports(object, supports); });
}

statescope_status statescope_report(statescope_probe probe, int32_t state, const char* event,
                                    const char* file, int32_t line) {
  return c::probes.use(probe, [&](c::CProbe& object) {
    c::require(state >= 0, "a state's number cannot be negative");
    object.enter(object.tables->state(static_cast<std::size_t>(state)), c::text_of(event), file,
                 std::max(line, 0));
  });
}

statescope_status statescope_report_path(statescope_probe probe, const char* path, const char* event,
                                         const char* file, int32_t line) {
  return c::probes.use(probe, [&](c::CProbe& object) {
    c::require(!c::text_of(path).empty(), "the state's path is empty");
    object.enter(object.tables->state(path), c::text_of(event), file, std::max(line, 0));
  });
}

statescope_status statescope_refuse(statescope_probe probe, const char* event, int32_t reason) {
  return c::probes.use(probe, [&](c::CProbe& object) {
    c::require(reason >= STATESCOPE_NO_TRANSITION && reason <= STATESCOPE_DECLINED,
               "no such reason; give one such as STATESCOPE_NO_TRANSITION");
    object.refuse(c::text_of(event), static_cast<statescope::Reason>(reason));
  });
}

bool statescope_may_step(statescope_probe probe) {
  bool may = true;
  c::probes.use(probe, [&](c::CProbe& object) { may = object.may_step(); });
  return may;
}

statescope_status statescope_end(statescope_probe probe) {
  return c::probes.use(probe, [](c::CProbe& object) { object.end(); });
}
