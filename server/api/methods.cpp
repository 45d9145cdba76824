#include "server/api/methods.hpp"

#include <algorithm>
#include <vector>

namespace statescope::api {

std::span<const Method> methods() {
  static const std::vector<Method> table = [] {
    std::vector<Method> rows;
    const auto* choice = pb::Request::descriptor()->FindOneofByName("method");
    for (int i = 0; i < choice->field_count(); ++i) {
      const auto* field = choice->field(i);
      rows.push_back(
          {std::string(field->name()), field, pb::Reply::descriptor()->FindFieldByName(field->name())});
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
  const auto* field = pb::Request::descriptor()->FindFieldByNumber(request.method_case());
  return field == nullptr ? nullptr : find_method(field->name());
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
    default:
      return 500;
  }
}

}  // namespace statescope::api
