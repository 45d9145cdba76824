#include "server/export/text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "model/detail.hpp"

namespace statescope::exports {
namespace {

struct Control {
  unsigned code = 0;
  std::size_t bytes = 0;
};

// The control, line separator or direction override that starts `text`; of no bytes if there is none.
Control control_at(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return {byte(0), 1};
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0) return {byte(1), 2};
  if (byte(0) != 0xE2) return {};
  const unsigned code = 0x2000U | (byte(1) & 0x3FU) << 6U | (byte(2) & 0x3FU);
  const bool steers = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return steers ? Control{code, 3} : Control{};
}

void append_escaped(std::string& out, std::string_view text, bool in_quotes) {
  while (!text.empty()) {
    const Control control = control_at(text);
    if (control.bytes == 0) {
      if (in_quotes && (text[0] == '"' || text[0] == '\\')) out += '\\';
      out += text[0];
      text.remove_prefix(1);
    } else {
      std::array<char, 16> escape{};
      out.append(escape.data(), std::snprintf(escape.data(), escape.size(), "\\u%04x", control.code));
      text.remove_prefix(control.bytes);
    }
  }
}

std::string json_number(double number) {
  if (std::isnan(number)) return R"("NaN")";
  if (std::isinf(number)) return number > 0 ? R"("Infinity")" : R"("-Infinity")";
  return model::describe(Value(number));
}

}  // namespace

void append_integer(std::string& out, std::uint64_t number) {
  std::array<char, 20> digits{};
  out.append(digits.data(),
             std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr - digits.data());
}

std::string decimal_seconds(double seconds) {
  constexpr std::uint64_t million = 1'000'000;
  const auto micros = static_cast<std::uint64_t>(std::llround(seconds * million));
  std::string text = std::to_string(micros / million);
  if (micros % million == 0) return text;
  const std::string fraction = std::to_string(million + micros % million);
  return text + '.' + fraction.substr(1, fraction.find_last_not_of('0'));
}

std::string json_string(std::string_view text) {
  std::string out = "\"";
  append_escaped(out, text, true);
  out += '"';
  return out;
}

std::string json_value(const Value& value) {
  if (std::holds_alternative<std::monostate>(value)) return "null";
  if (const auto* number = std::get_if<double>(&value)) return json_number(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return json_string(*text);
  if (const auto* json = std::get_if<Json>(&value)) return json_string(json->text);
  const auto* vector = std::get_if<Vector>(&value);
  if (vector == nullptr) return model::describe(value);
  std::string out = "[";
  for (std::size_t i = 0; i < vector->size; ++i) out += (i == 0 ? "" : ",") + json_number(vector->parts[i]);
  return out + ']';
}

std::string csv_field(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos &&
                       std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
  if (!formula && text.find_first_of("\",;\t\r\n") == std::string_view::npos) return std::string(text);
  std::string out = formula ? "\"'" : "\"";
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  return out + '"';
}

std::string harmless(std::string_view text) {
  std::string out;
  append_escaped(out, text, false);
  return out;
}

Value value_of(const pb::Value& message) {
  const std::string mark = message.truncated() ? "…" : "";
  if (message.has_text()) return message.text() + mark;
  if (message.has_json()) return Json{message.json() + mark};
  return model::read_value(message.SerializeAsString());
}

}  // namespace statescope::exports
