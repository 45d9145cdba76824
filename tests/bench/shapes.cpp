// Records games of many shapes at two sizes, and times each question about them: ten times the input may
// cost ten times.
#include <map>

#include "tests/bench/recorders.hpp"
#include "tests/bench/table.hpp"

namespace bench {
namespace {

using Words = std::vector<std::string>;

struct Shape {
  const char* name;
  std::uint64_t size;
  // Whether a tenth of it is run too.
  bool scales = true;
};

constexpr std::array<Shape, 8> shapes{{{"machines", 1, false},
                                       {"machines", 1'000'000},
                                       {"charts", 500},
                                       {"states", 2'000},
                                       {"nesting", 50},
                                       {"spawning", 500'000},
                                       {"payloads", 1'000'000},
                                       {"minutes", 480}}};

// In milliseconds, in the order in which they ran. Each is the first of its kind that the server gets.
std::vector<std::pair<std::string, double>> time_questions(const std::string& shape, std::uint64_t size) {
  const Server server;
  std::vector<std::pair<std::string, double>> times;
  const auto time = [&](const std::string& name, auto ask) {
    const double start = steady_seconds();
    ask();
    times.emplace_back(name, (steady_seconds() - start) * 1e3);
  };
  time("play and record", [&] { Process({program("bench_shapes"), shape, std::to_string(size)}).wait(); });
  const std::string info = Process({program("statescope"), "ls", "--json"}).line();
  if (number_in(info, "transitions") == 0 || number_in(info, "dropped") != 0)
    throw std::runtime_error("the recording lacks transitions: " + info);

  const std::string id = text_in(info, "id");
  const std::string middle = std::to_string(number_in(info, "time") / 2);
  for (const auto& [name, words] : std::vector<std::pair<std::string, Words>>{
           {"machines --at", {"machines", "--at", middle}},
           {"history", {"history", "unit/0"}},
           {"why", {"why", "unit/0", "--at", "0.02"}},
           {"stats", {"stats"}},
           {"findings", {"findings"}},
           {"coverage", {"coverage"}},
           {"diff", {"diff", id, id}},
           {"export csv", {"export", "--format", "csv"}},
           {"export perfetto", {"export", "--format", "perfetto"}},
           {"export mermaid", {"export", "--format", "mermaid", "--chart", "Unit"}}}) {
    Words command{program("statescope")};
    command.insert(command.end(), words.begin(), words.end());
    // Findings exit with 1 when there are some.
    time(name + ", CLI", [&] { Process(command).wait(name == "findings" ? 1 : 0); });
  }
  for (const auto& [method, body] :
       std::map<std::string, std::string>{{"charts", "{}"},
                                          {"machines", R"({"limit":100})"},
                                          {"records", R"({"limit":100})"},
                                          {"lanes", R"({"machines":[1],"pixels":1000,"values":true})"},
                                          {"population", R"({"chart":"Unit","pixels":1000})"}}) {
    time(method + ", HTTP", [&] { server.post(method, body, "200 OK"); });
  }
  return times;
}

}  // namespace

void time_shapes(const Options& options) {
  for (const Shape& shape : shapes) {
    const std::uint64_t size = std::max<std::uint64_t>(shape.size / (options.quick ? 10 : 1), 1);
    const auto large = time_questions(shape.name, size);
    const auto small = shape.scales && size >= 10 ? time_questions(shape.name, size / 10) : decltype(large)();
    for (std::size_t i = 0; i < large.size(); ++i) {
      Row row{std::string(shape.name) + " " + std::to_string(size) + ": " + large[i].first, "ms",
              large[i].second};
      if (!small.empty()) {
        row.peer = "ten of a tenth";
        row.theirs = 10 * small[i].second;
      }
      print(row, options);
    }
  }
}

}  // namespace bench
