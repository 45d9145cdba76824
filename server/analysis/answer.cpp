#include "server/analysis/answer.hpp"

#include <set>

#include "model/names.hpp"
#include "server/analysis/analyses.hpp"
#include "server/analysis/wording.hpp"

namespace statescope::analysis {
namespace {

bool filters(const pb::Selection& selection) {
  return !selection.game().empty() || !selection.build().empty() || !selection.tags().empty();
}

[[noreturn]] void none_passes(const pb::Selection& selection, const std::vector<pb::RecordingInfo>& all) {
  const auto expect_known = [&](const std::string& what, const std::string& wanted, auto field) {
    if (wanted.empty()) return;
    model::Nearest nearest(wanted);
    for (const pb::RecordingInfo& info : all) {
      if (model::same_name(field(info), wanted)) return;
      if (!field(info).empty()) nearest.consider(field(info));
    }
    throw Error::not_found("no recording has " + what + " " + in_quotes(wanted) + nearest.hint());
  };
  expect_known("game", selection.game(), [](const auto& info) { return info.game(); });
  expect_known("build", selection.build(), [](const auto& info) { return info.build(); });
  throw Error::not_found("no recording has that game, build and tags together; `statescope ls` lists them");
}

class Picker {
 public:
  Picker(const Shelf& shelf, const std::stop_token& stop) : shelf_(shelf), stop_(stop) {}

  [[nodiscard]] Recordings pick(const pb::Selection& selection) const {
    if (!filters(selection) && selection.recordings_size() < 2) {
      return {{shelf_.identify(selection.recordings().empty() ? "" : selection.recordings(0))},
              shelf_.open,
              stop_};
    }
    std::set<std::string> named;
    for (const std::string& id : selection.recordings()) named.insert(shelf_.identify(id));
    const std::vector<pb::RecordingInfo> all = shelf_.list();
    Recordings picked{{}, shelf_.open, stop_};
    for (const pb::RecordingInfo& info : all) {
      if (passes(selection, info) && (named.empty() || named.contains(info.id())))
        picked.ids.push_back(info.id());
    }
    if (picked.ids.empty()) none_passes(selection, all);
    return picked;
  }

  template <class Request>
  [[nodiscard]] Recordings pick_for(const Request& request) const {
    pb::Selection selection = request.among();
    if (!request.recording().empty()) selection.add_recordings(request.recording());
    return pick(selection);
  }

 private:
  const Shelf& shelf_;
  const std::stop_token& stop_;
};

// A misspelt chart must not look like one with nothing to report.
void expect_chart(const std::string& chart, std::initializer_list<const Recordings*> sides) {
  if (chart.empty()) return;
  model::Nearest nearest(chart);
  for (const Recordings* side : sides) {
    for (const std::string& id : side->ids) {
      const store::View view = side->open(id);
      for (std::uint32_t number = 1; number <= view.catalog().chart_count(); ++number) {
        const std::string& name = view.catalog().chart(ChartId{number}).name;
        if (chart_wanted(chart, name)) return;
        nearest.consider(name);
      }
    }
  }
  throw Error::not_found("no chart " + in_quotes(chart) + nearest.hint());
}

void dispatch(const Picker& picker, const pb::Request& request, pb::Reply& reply) {
  const auto run = [&](const pb::AnalysisRequest& asked, auto analyse) {
    const Recordings recordings = picker.pick_for(asked);
    expect_chart(asked.chart(), {&recordings});
    return analyse(recordings, asked.chart());
  };
  if (request.has_findings()) {
    *reply.mutable_findings() = run(request.findings(), findings);
  } else if (request.has_coverage()) {
    *reply.mutable_coverage() = run(request.coverage(), coverage);
  } else if (request.has_totals()) {
    *reply.mutable_totals() = run(request.totals(), totals);
  } else if (request.has_check()) {
    *reply.mutable_check() = check(picker.pick_for(request.check()), request.check().rules());
  } else {
    const pb::DiffRequest& asked = request.diff();
    if (!asked.has_a() || !asked.has_b()) {
      throw Error::invalid(
          R"(diff needs "a" and "b", such as {"a": {"build": "1.0"}, "b": {"build": "1.1"}})");
    }
    const Recordings a = picker.pick(asked.a());
    const Recordings b = picker.pick(asked.b());
    expect_chart(asked.chart(), {&a, &b});
    *reply.mutable_diff() = diff(a, b, asked.chart());
  }
}

}  // namespace

bool chart_wanted(const std::string& wanted, const std::string& chart) {
  return wanted.empty() || model::same_name(wanted, chart);
}

bool is_analysis(const pb::Request& request) {
  return request.has_findings() || request.has_coverage() || request.has_totals() || request.has_diff() ||
         request.has_check();
}

bool is_about_one(const pb::Request& request) {
  return !request.has_diff() && !request.findings().has_among() && !request.coverage().has_among() &&
         !request.totals().has_among() && !request.check().has_among();
}

bool passes(const pb::Selection& selection, const pb::RecordingInfo& info) {
  const auto fits = [](const std::string& wanted, const std::string& actual) {
    return wanted.empty() || model::same_name(wanted, actual);
  };
  return fits(selection.game(), info.game()) && fits(selection.build(), info.build()) &&
         std::ranges::all_of(selection.tags(), [&](const auto& wanted) {
           return std::ranges::any_of(info.tags(), [&](const auto& tag) {
             return model::same_name(wanted.first, tag.first) && fits(wanted.second, tag.second);
           });
         });
}

pb::Reply answer(const Shelf& shelf, const pb::Request& request, const std::stop_token& stop) {
  pb::Reply reply;
  try {
    dispatch(Picker(shelf, stop), request, reply);
  } catch (const model::Malformed& fault) {
    throw Error::bad_file(std::string("the recording is damaged: ") + fault.what());
  }
  return reply;
}

}  // namespace statescope::analysis
