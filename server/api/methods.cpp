#include "server/api/methods.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace statescope::api {
namespace {

// A method that nobody has thought about is an admin's.
pb::Role role_for(int method) {
  using R = pb::Request;
  constexpr std::array viewing{R::kRecordings, R::kRecording, R::kCharts,      R::kMachines,   R::kRecords,
                               R::kInspect,    R::kWhy,       R::kLanes,       R::kPopulation, R::kStats,
                               R::kBookmarks,  R::kWait,      R::kBreakpoints, R::kFindings,   R::kCoverage,
                               R::kTotals,     R::kDiff,      R::kCheck,       R::kWhoami};
  constexpr std::array controlling{R::kSend,   R::kForce, R::kSet,           R::kPause,
                                   R::kResume, R::kStep,  R::kAddBreakpoint, R::kRemoveBreakpoint,
                                   R::kNote,   R::kPin};
  if (std::ranges::count(viewing, method) != 0) return pb::ROLE_VIEW;
  return std::ranges::count(controlling, method) != 0 ? pb::ROLE_CONTROL : pb::ROLE_ADMIN;
}

}  // namespace

std::span<const Route> routes() {
  using Kind = Route::Kind;
  static constexpr std::array table{
      Route{Kind::game, "GET", "game", pb::ROLE_REPORT},
      Route{Kind::viewer, "GET", "viewer", pb::ROLE_VIEW},
      Route{Kind::exports, "POST", "export", pb::ROLE_VIEW},
      Route{Kind::upload, "POST", "file", pb::ROLE_CONTROL},
      Route{Kind::download, "GET", "file/{recording}", pb::ROLE_VIEW},
      Route{Kind::login, "POST", "login"},
      Route{Kind::logout, "POST", "logout"},
      Route{Kind::openapi, "GET", "openapi.json"},
      Route{Kind::health, "GET", "/healthz"},
      Route{Kind::metrics, "GET", "/metrics", pb::ROLE_VIEW},
  };
  return table;
}

const Route* find_route(std::string_view path) {
  for (const Route& route : routes()) {
    const std::string own = route.path();
    const std::size_t brace = own.find('{');
    if (path.substr(0, brace) == own.substr(0, brace)) return &route;
  }
  return nullptr;
}

std::span<const Method> methods() {
  static const std::vector<Method> table = [] {
    std::vector<Method> rows;
    const auto* choice = pb::Request::descriptor()->FindOneofByName("method");
    for (int i = 0; i < choice->field_count(); ++i) {
      const auto* field = choice->field(i);
      rows.push_back({std::string(field->name()), field,
                      pb::Reply::descriptor()->FindFieldByName(field->name()), role_for(field->number())});
    }
    return rows;
  }();
  return table;
}

const Method* find_method(std::string_view name) {
  const auto table = methods();
  const auto found = std::ranges::find(table, name, &Method::name);
  return found == table.end() ? nullptr : &*found;
}

const Method* method_of(const pb::Request& request) {
  const auto table = methods();
  const auto found = std::ranges::find(table, static_cast<int>(request.method_case()),
                                       [](const Method& method) { return method.request->number(); });
  return found == table.end() ? nullptr : &*found;
}

std::string recording_of(const pb::Request& request) {
  const Method* method = method_of(request);
  if (method == nullptr) return {};
  const auto& inner = pb::Request::GetReflection()->GetMessage(request, method->request);
  const auto* field = inner.GetDescriptor()->FindFieldByName("recording");
  return field == nullptr ? std::string() : inner.GetReflection()->GetString(inner, field);
}

int http_status(pb::Error::Code code) {
  switch (code) {
    case pb::Error::CODE_INVALID:
      return 400;
    case pb::Error::CODE_UNAUTHORIZED:
      return 401;
    case pb::Error::CODE_FORBIDDEN:
      return 403;
    case pb::Error::CODE_NOT_FOUND:
      return 404;
    case pb::Error::CODE_CONFLICT:
      return 409;
    case pb::Error::CODE_TOO_LARGE:
      return 413;
    case pb::Error::CODE_BAD_FILE:
      return 422;
    case pb::Error::CODE_BUSY:
      return 429;
    case pb::Error::CODE_UNAVAILABLE:
      return 503;
    default:
      return 500;
  }
}

}  // namespace statescope::api
