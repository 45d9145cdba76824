// A Graphviz graph, with a cluster for each chart and each state that has children.
#include "server/export/diagram.hpp"
#include "server/export/text.hpp"

namespace statescope::exports {
namespace {

std::string label(std::string_view text) {
  std::string out = "label=\"";
  for (const char c : harmless(text)) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
    // Graphviz reads entities even in plain labels.
    if (c == '&') out += "amp;";
  }
  return out + '"';
}

void write_states(std::string& out, const Diagram& diagram, std::uint32_t parent, bool parallel,
                  const std::string& indent) {
  for (const pb::ChartInfo::State* state : diagram.children(parent)) {
    const std::string node = diagram.node(state->id());
    if (diagram.children(state->id()).empty()) {
      out += indent + node + " [" + label(Diagram::label(*state)) +
             (state->kind() == pb::STATE_KIND_FINAL ? ", peripheries=2];\n" : "];\n");
    } else {
      out += indent + "subgraph cluster_" + node + " {\n";
      out += indent + "  " + label(state->name()) + (parallel ? "; style=dashed;\n" : "; style=rounded;\n");
      // An edge cannot end on a cluster, so it aims at this node and is cut at the border.
      out += indent + "  " + node + " [shape=point, style=invis];\n";
      write_states(out, diagram, state->id(), state->kind() == pb::STATE_KIND_PARALLEL, indent + "  ");
      out += indent + "}\n";
    }
    if (state->initial() && !parallel) {
      out += indent + "start_" + node + " [shape=point, width=0.12];\n";
      out += indent + "start_" + node + " -> " + node +
             (diagram.children(state->id()).empty() ? ";\n" : " [lhead=cluster_" + node + "];\n");
    }
  }
}

void write_arrow(std::string& out, const Diagram& diagram, const Diagram::Arrow& arrow) {
  out += "    " + diagram.node(arrow.from) + " -> " + diagram.node(arrow.to) + " [" + label(arrow.label);
  const auto cut_at = [&](std::string_view side, std::uint32_t state, std::uint32_t other) {
    if (state == 0 || diagram.children(state).empty() || diagram.within(other, state)) return;
    out.append(side).append("=cluster_").append(diagram.node(state));
  };
  cut_at(", ltail", arrow.from, arrow.to);
  cut_at(", lhead", arrow.to, arrow.from);
  out += arrow.observed ? ", style=dashed];\n" : "];\n";
}

}  // namespace

void write_dot(Job& job) {
  std::string& out = job.out;
  out = "digraph {\n  compound=true;\n  node [shape=box, style=rounded];\n";
  for (const Diagram& diagram : diagrams(job)) {
    out += "  subgraph cluster_" + diagram.node(0) + " {\n    " + label(diagram.name()) + ";\n";
    if (diagram.uses_any_state()) out += "    " + diagram.node(0) + " [label=\"any state\", shape=plain];\n";
    write_states(out, diagram, 0, false, "    ");
    for (const Diagram::Arrow& arrow : diagram.arrows()) write_arrow(out, diagram, arrow);
    out += "  }\n";
  }
  out += "}\n";
}

}  // namespace statescope::exports
