// Builds JSON text one field at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/export/text.hpp"

namespace statescope::exports {

class JsonObject {
 public:
  // `value` is JSON already.
  JsonObject& json(std::string_view name, std::string_view value) {
    if (!fields_.empty()) fields_ += ',';
    fields_.append(json_string(name)).append(1, ':').append(value);
    return *this;
  }
  JsonObject& text(std::string_view name, std::string_view value) { return json(name, json_string(value)); }
  JsonObject& integer(std::string_view name, std::uint64_t value) {
    return json(name, std::to_string(value));
  }
  JsonObject& seconds(std::string_view name, double value) { return json(name, decimal_seconds(value)); }
  JsonObject& flag(std::string_view name, bool value) { return json(name, value ? "true" : "false"); }

  // An array with the JSON that `spell` gives for each item.
  template <class Items, class Spell>
  JsonObject& list(std::string_view name, const Items& items, Spell spell) {
    std::string array = "[";
    for (const auto& item : items) array.append(array.size() > 1 ? "," : "").append(spell(item));
    return json(name, array + ']');
  }

  // Without the braces.
  [[nodiscard]] const std::string& fields() const noexcept { return fields_; }
  [[nodiscard]] std::string str() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

}  // namespace statescope::exports
