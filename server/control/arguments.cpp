#include "server/control/arguments.hpp"

#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "model/limits.hpp"
#include "model/names.hpp"
#include "server/json.hpp"
#include "server/typed.hpp"

namespace statescope::control {

Clock::time_point deadline_in(double seconds) {
  if (std::isnan(seconds) || seconds < 0 || seconds > 3600) {
    throw Error::invalid("the timeout must be from 0 to 3,600 seconds");
  }
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

void expect_short(std::string_view text, const std::string& field) {
  if (text.size() <= model::max_text_bytes) return;
  throw Error(pb::Error::CODE_TOO_LARGE, "\"" + field + "\" is longer than 1,024 bytes; shorten it");
}

pb::Value value_from_json(std::string_view json) {
  expect_short(json, "data");
  json = trimmed(json);
  google::protobuf::Value parsed;
  try {
    from_json(json, parsed);
  } catch (const Error&) {
    throw Error::invalid(
        "the data " + model::repaired(json, 80) +
        R"( is not JSON; write such as 3, true, "text" with its quotes, [1, 2] or {"hp": 3})");
  }

  pb::Value value;
  const auto& parts = parsed.list_value().values();
  const auto is_number = [](const google::protobuf::Value& part) { return part.has_number_value(); };
  std::int64_t whole = 0;
  const char* const end = std::to_address(json.end());
  if (const auto read = std::from_chars(std::to_address(json.begin()), end, whole);
      read.ec == std::errc() && read.ptr == end) {
    value.set_integer(whole);
  } else if (parsed.has_number_value()) {
    value.set_number(parsed.number_value());
  } else if (parsed.has_bool_value()) {
    value.set_boolean(parsed.bool_value());
  } else if (parsed.has_string_value()) {
    value.set_text(parsed.string_value());
  } else if (parts.size() >= 2 && parts.size() <= 4 && std::all_of(parts.begin(), parts.end(), is_number)) {
    for (const auto& part : parts) value.mutable_vector()->add_parts(part.number_value());
  } else if (parsed.has_list_value() || parsed.has_struct_value()) {
    value.set_json(std::string(json));
  }
  return value;
}

Error ambiguous(const std::vector<pb::RecordingInfo>& games, const std::string& chosen_by) {
  std::string list;
  for (const pb::RecordingInfo& game : games)
    list += (list.empty() ? "" : ", ") + game.id() + " (" + game.game() + ")";
  return Error::conflict("this could mean " + std::to_string(games.size()) + " live games: " + list +
                         "; choose one with " + chosen_by + " in the API");
}

}  // namespace statescope::control
