// scxml_runner CHART EVENT...: builds a chart from SCXML through the public API, and prints its active
// leaves and what it logged after the start and after each argument. "+100ms" lets game time pass.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <map>
#include <pugixml.hpp>
#include <regex>
#include <sstream>
#include <stdexcept>

#include "statescope/machine.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {
namespace {

using Node = pugi::xml_node;
using Words = std::vector<std::string>;

// Without its namespace prefix.
std::string_view tag(Node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

Words words(Node node, const char* attribute) {
  std::istringstream in(node.attribute(attribute).value());
  return {std::istream_iterator<std::string>(in), {}};
}

bool is_state(Node node) {
  return tag(node) == "state" || tag(node) == "parallel" || tag(node) == "final" || tag(node) == "history";
}

Duration read_delay(const std::string& text) {
  std::size_t digits = 0;
  const double length = text.find_first_of("0123456789.") == 0 ? std::stod(text, &digits) : 0;
  const std::string unit = text.substr(digits);
  if (digits == 0 || (unit != "s" && unit != "ms"))
    throw std::runtime_error("\"" + text + "\" is not a delay; write one such as 100ms or 1.5s");
  return unit == "s" ? length : length / 1000;
}

// SCXML's prefix rule: "a", "a." and "a.*" each match "a" and "a.b", and not "ab".
bool matches(std::string descriptor, const std::string& event) {
  if (descriptor.ends_with('*')) descriptor.pop_back();
  if (descriptor.ends_with('.')) descriptor.pop_back();
  return descriptor.empty() || event == descriptor || event.starts_with(descriptor + ".");
}

std::string json_list(const Words& texts) {
  std::string out;
  for (const std::string& text : texts) {
    out += out.empty() ? "\"" : ", \"";
    for (const char c : text) {
      char escaped[8];
      std::snprintf(escaped, sizeof escaped, "\\u%04x", static_cast<unsigned char>(c));
      out += c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ' ? escaped : std::string(1, c);
    }
    out += '"';
  }
  return "[" + out + "]";
}

// SCXML tells letter cases apart and a chart does not, so its states and events are named by number.
class Document {
 public:
  Document(Node scxml, const Words& sent) {
    for (const std::string& event : sent) learn(event);
    name_states(scxml, "");
    if (const Words first = words(scxml, "initial"); !first.empty()) chart_.initial(paths_of(first));
    for (const auto& [node, path] : paths_) define(node, chart_.state(path));
  }

  [[nodiscard]] const Chart<>& chart() const { return chart_; }
  [[nodiscard]] EventId event(const std::string& name) const { return events_.at(name); }

  void print(const BasicMachine& machine) {
    Words active;
    for (const auto& [id, path] : paths_by_id_) {
      if (std::ranges::count(machine.states(), path) != 0) active.push_back(id);
    }
    std::cout << "{\"active\": " << json_list(active) << ", \"log\": " << json_list(log_) << "}\n";
    log_.clear();
  }

 private:
  void learn(const std::string& event) {
    if (!events_.contains(event)) events_.emplace(event, chart_.event("e" + std::to_string(events_.size())));
  }

  void name_states(Node parent, const std::string& above) {
    for (const Node node : parent.children()) {
      if (tag(node) == "raise" || tag(node) == "send") learn(node.attribute("event").value());
      if (!is_state(node)) {
        name_states(node, above);
        continue;
      }
      const std::string name = "s" + std::to_string(paths_.size());
      const std::string path = above + name;
      const std::string id = node.attribute("id").as_string(("_" + name).c_str());
      if (!paths_by_id_.emplace(id, path).second) throw std::runtime_error("two states have the id " + id);
      paths_.emplace_back(node, path);
      chart_.state(path);
      events_["done.state." + id] = chart_.event("done.state." + path);
      name_states(node, path + "/");
    }
  }

  [[nodiscard]] Words paths_of(Words ids) const {
    for (std::string& id : ids) {
      const auto found = paths_by_id_.find(id);
      if (found == paths_by_id_.end()) throw std::runtime_error("no state has the id " + id);
      id = found->second;
    }
    return ids;
  }

  void define(Node node, StateBuilder<void> state) {
    const bool history = tag(node) == "history";
    if (tag(node) == "parallel") state.parallel();
    if (tag(node) == "final") state.final();
    if (history) words(node, "type") == Words{"deep"} ? state.deep_history() : state.shallow_history();
    state.initial(paths_of(words(node, "initial")));
    const auto lead_by_default = [&](Node transition) {
      state.initial(paths_of(words(transition, "target"))).on_default_entry(content(transition));
    };
    for (const Node child : node.children()) {
      if (tag(child) == "onentry") state.on_enter(content(child));
      if (tag(child) == "onexit") state.on_exit(content(child));
      if (tag(child) == "initial") lead_by_default(child.first_child());
      if (tag(child) == "transition") history ? lead_by_default(child) : add_edges(child, state);
    }
  }

  void add_edges(Node transition, StateBuilder<void>& state) {
    const Words targets = paths_of(words(transition, "target"));
    const auto finish = [&] {
      if (words(transition, "type") == Words{"internal"}) state.internal();
      if (const std::string cond = transition.attribute("cond").value(); !cond.empty())
        state.when(cond, condition(cond));
      state.then(content(transition));
    };
    const Words descriptors = words(transition, "event");
    if (descriptors.empty()) {
      state.always(targets);
      finish();
    }
    for (const auto& [name, id] : events_) {
      const auto takes_it = [&event = name](const std::string& each) { return matches(each, event); };
      if (std::ranges::none_of(descriptors, takes_it)) continue;
      state.on(id, targets);
      finish();
    }
  }

  [[nodiscard]] std::function<bool(Context&)> condition(const std::string& cond) const {
    static const std::regex in(R"(\s*(!?)\s*In\(\s*['"]?([^'"\s)]+)['"]?\s*\)\s*)");
    std::smatch parts;
    if (!std::regex_match(cond, parts, in))
      throw std::runtime_error("the condition " + cond + " needs a data model; only In('id') is known");
    return [path = paths_of({parts[2]}).front(), wanted = parts[1].length() == 0](Context& context) {
      return context.in(path) == wanted;
    };
  }

  [[nodiscard]] Context::Callback content(Node block) {
    std::vector<Context::Callback> actions;
    for (const Node node : block.children()) actions.push_back(action(node));
    return [actions = std::move(actions)](Context& context) {
      for (const auto& each : actions) each(context);
    };
  }

  [[nodiscard]] Context::Callback action(Node node) {
    if (tag(node) == "log") {
      std::string text = node.attribute("expr").value();
      if (text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\''))
        text = text.substr(1, text.size() - 2);
      text = node.attribute("label").as_string(text.c_str());
      return [this, text](Context&) { log_.push_back(text); };
    }
    if (tag(node) != "raise" && tag(node) != "send")
      throw std::runtime_error("<" + std::string(tag(node)) + "> is not known; use raise, send or log");
    const EventId id = event(node.attribute("event").value());
    if (const std::string delay = node.attribute("delay").value(); !delay.empty())
      return [id, length = read_delay(delay)](Context& context) { context.send_after(length, id); };
    if (tag(node) == "raise" || words(node, "target") == Words{"#_internal"})
      return [id](Context& context) { context.raise(id); };
    return [id](Context& context) { context.send(id); };
  }

  Chart<> chart_{"Scxml"};
  // In document order.
  std::vector<std::pair<Node, std::string>> paths_;
  std::map<std::string, std::string> paths_by_id_;
  std::map<std::string, EventId> events_;
  Words log_;
};

void run(const std::string& file, const Words& arguments) {
  pugi::xml_document xml;
  if (const auto parsed = xml.load_file(file.c_str()); !parsed)
    throw std::runtime_error(parsed.description());
  if (tag(xml.document_element()) != "scxml") throw std::runtime_error("its root element is not <scxml>");
  Document document(xml.document_element(), arguments);
  Recorder scope;
  Machine<> machine(scope, document.chart(), "scxml");
  document.print(machine);
  for (const std::string& argument : arguments) {
    if (argument.starts_with('+')) {
      machine.update(read_delay(argument.substr(1)));
    } else {
      machine.send(document.event(argument));
    }
    document.print(machine);
  }
  machine.abandon();
}

}  // namespace
}  // namespace statescope::test

int main(int count, char** arguments) {
  if (count < 2) {
    std::cerr << "usage: scxml_runner CHART [EVENT | +100ms]...\n";
    return 2;
  }
  try {
    statescope::test::run(arguments[1], {arguments + 2, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << arguments[1] << ": " << error.what() << '\n';
    return 1;
  }
}
