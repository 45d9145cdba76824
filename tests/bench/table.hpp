// The benchmark's options, and the rows that it prints.
#pragma once

#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <set>
#include <string>

namespace bench {

inline constexpr double unmeasured = std::numeric_limits<double>::quiet_NaN();

struct Options {
  bool json = false;
  // One short run of each, to see that all works.
  bool quick = false;
  // Records once more with the dashboard open in Chromium.
  bool dashboard = false;
  std::set<std::string> parts;

  [[nodiscard]] bool wants(const char* part) const { return parts.empty() || parts.contains(part); }
};

// A ratio is how many times better ours is, so a target is met when the ratio reaches it.
struct Row {
  std::string name;
  std::string unit;
  double ours = unmeasured;
  std::string peer{};
  double theirs = unmeasured;
  double target = unmeasured;
};

inline void print(const Row& row, const Options& options) {
  const double ratio = row.unit == "M/s" ? row.ours / row.theirs : row.theirs / row.ours;
  const auto text = [&](double number) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), number < 1000 ? "%.3g" : "%.0f", number);
    return std::string(std::isnan(number) ? (options.json ? "null" : "-") : digits.data());
  };
  const bool judged = !std::isnan(ratio) && !std::isnan(row.target);
  const char* verdict = judged ? (ratio >= row.target ? "met" : "missed") : "";
  std::printf(
      options.json
          ? R"({"name":"%s","ours":%s,"unit":"%s","peer":"%s","theirs":%s,"ratio":%s,"target":%s,"verdict":"%s"})"
            "\n"
          : "%-60s %8s %-4s %-16s %8s %7s %7s  %s\n",
      row.name.c_str(), text(row.ours).c_str(), row.unit.c_str(), row.peer.c_str(), text(row.theirs).c_str(),
      text(ratio).c_str(), text(row.target).c_str(), verdict);
  std::fflush(stdout);
}

// Times queries and commands through the CLI and HTTP, against a real server.
void time_queries_from_outside(const Options& options, const std::string& millions);
void time_commands(const Options& options);
void time_analyses(const Options& options);
void time_idling(const Options& options);
void time_shapes(const Options& options);

}  // namespace bench
