// A Mermaid state diagram.
#include <cctype>

#include "model/names.hpp"
#include "server/export/diagram.hpp"
#include "server/export/text.hpp"

namespace statescope::exports {
namespace {

// Mermaid reads most punctuation as syntax, markup or Markdown, but not its numbered entities.
std::string escaped(std::string_view name) {
  if (name.find_first_not_of(' ') == std::string_view::npos) return "#32;";
  // Its lexer takes "direction LR" for a statement even inside quotes.
  const bool spaces_are_safe = model::lower_case(name).find("direction") == std::string::npos;
  std::string out;
  for (const char c : harmless(name)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte) != 0 || (c == ' ' && spaces_are_safe)) {
      out += c;
    } else {
      out += '#' + std::to_string(byte) + ';';
    }
  }
  return out;
}

class Mermaid {
 public:
  explicit Mermaid(std::string& out) : out_(out) {}

  void chart(const Diagram& diagram, bool boxed) {
    if (boxed) open(diagram.name(), "chart_" + diagram.node(0));
    if (diagram.uses_any_state()) line(declaration("any state", diagram.node(0)));
    states(diagram, 0, false);
    for (const Diagram::Arrow& arrow : diagram.arrows()) {
      const std::string label =
          arrow.label + (arrow.observed ? (arrow.label.empty() ? "observed" : ", observed") : "");
      line(diagram.node(arrow.from) + " --> " + diagram.node(arrow.to) +
           (label.empty() ? "" : " : " + escaped(label)));
    }
    if (boxed) close();
  }

 private:
  static std::string declaration(std::string_view name, const std::string& node) {
    return "state \"" + escaped(name) + "\" as " + node;
  }

  void line(const std::string& text) { out_.append(2 * depth_, ' ').append(text).append(1, '\n'); }
  void open(std::string_view name, const std::string& node) {
    line(declaration(name, node) + " {");
    ++depth_;
  }
  void close() {
    --depth_;
    line("}");
  }

  void states(const Diagram& diagram, std::uint32_t parent, bool parallel) {
    for (const pb::ChartInfo::State* state : diagram.children(parent)) {
      const std::string node = diagram.node(state->id());
      if (parallel && state != diagram.children(parent).front()) line("--");
      if (diagram.children(state->id()).empty()) {
        line(declaration(Diagram::label(*state), node));
      } else {
        open(state->name(), node);
        states(diagram, state->id(), state->kind() == pb::STATE_KIND_PARALLEL);
        close();
      }
      if (state->initial() && !parallel) line("[*] --> " + node);
      if (state->kind() == pb::STATE_KIND_FINAL) line(node + " --> [*]");
    }
  }

  std::string& out_;
  std::size_t depth_ = 1;
};

}  // namespace

void write_mermaid(Job& job) {
  const std::deque<Diagram> all = diagrams(job);
  job.out = "stateDiagram-v2\n";
  Mermaid mermaid(job.out);
  for (const Diagram& diagram : all) mermaid.chart(diagram, all.size() > 1);
}

}  // namespace statescope::exports
