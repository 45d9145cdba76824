#include "tests/analysis/game.hpp"

#include <google/protobuf/text_format.h>

#include <cstdlib>
#include <utility>

#include "model/catalog_wire.hpp"
#include "server/analysis/answer.hpp"

namespace statescope::test {
namespace {

namespace fs = std::filesystem;

pb::Reply answer(const std::vector<store::View>& views, const pb::Request& request) {
  const auto list = [&] {
    std::vector<pb::RecordingInfo> all;
    all.reserve(views.size());
    for (std::size_t i = 0; i < views.size(); ++i)
      all.emplace_back(views[i].info()).set_id(std::to_string(i));
    return all;
  };
  return analysis::answer({list, [&](const std::string& id) { return views.at(std::stoul(id)); },
                           [](const std::string& id) { return id.empty() ? "0" : id; }},
                          request, {});
}

}  // namespace

Game::Game(const std::string& build) : definitions_(model::encode_chart(catalog_, chart_)) {
  std::string folder = (fs::temp_directory_path() / "statescope-analysis-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  folder_ = folder;
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  pb::Hello hello;
  hello.set_protocol(1);
  hello.set_recording("analysis-game");
  hello.set_build(build);
  builder_ = std::make_unique<ingest::Builder>(folder_ / "run.statescope", hello);
}

Game::~Game() {
  builder_.reset();
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

StateId Game::state(const std::string& path, StateDef settings) {
  const std::vector<std::string>& paths = catalog_.chart(chart_).paths;
  if (const auto known = std::ranges::find(paths, path); known != paths.end())
    return StateId(known - paths.begin() + 1);
  const std::size_t slash = path.rfind('/');
  if (slash != std::string::npos) settings.parent = state(path.substr(0, slash));
  settings.name = path.substr(slash + 1);
  const StateId id = catalog_.add_state(chart_, std::move(settings));
  definitions_ += model::encode_state(catalog_, chart_, id);
  return id;
}

EventId Game::event(const std::string& name) {
  EventId id = catalog_.chart(chart_).find_event(name);
  if (raw(id) != 0 || name.empty()) return id;
  id = catalog_.add_event(chart_, name);
  definitions_ += model::encode_event(catalog_, chart_, id);
  return id;
}

EdgeId Game::edge(const std::string& from, const std::string& to, const std::string& name, EdgeDef settings) {
  settings.from = state(from);
  settings.to = {state(to)};
  settings.event = event(name);
  const EdgeId id = catalog_.add_edge(chart_, std::move(settings));
  definitions_ += model::encode_edge(catalog_, chart_, id);
  return id;
}

StepId Game::step(Step step) {
  step.chart = chart_;
  StepId& id = steps_[step];
  if (raw(id) == 0) {
    id = catalog_.add_step(std::move(step));
    definitions_ += model::encode_step(catalog_, id);
  }
  return id;
}

Slot Game::begin(const std::string& name, const std::string& path, Supports supports) {
  const Slot slot = leaves_.size();
  leaves_.push_back(state(path));
  add(slot, {.kind = Kind::began, .to = leaves_[slot], .kept = StateId{}},
      {.machine = MachineId{slot}, .name = name, .supports = supports});
  return slot;
}

void Game::go(Slot slot, const std::string& path, Step settings) {
  settings.to = state(path);
  settings.from = std::exchange(leaves_[slot], settings.to);
  add(slot, settings);
}

void Game::add(Slot slot, const Step& what, const model::Detail& detail) {
  add(slot, step(what));
  std::string bytes;
  model::encode_detail(detail, bytes);
  if (!bytes.empty()) batch_.add_detail(bytes);
}

void Game::frame(Micros length) {
  batch_.stamp({.time = time_, .frame = frame_});
  time_ += length;
  ++frame_;
  if (batch_.size() >= 8'192) send();
  const std::int64_t second = time_ / std::chrono::seconds(1);
  if (each_second && second != (time_ - length) / std::chrono::seconds(1)) each_second(second);
}

void Game::wait(double seconds) {
  for (const Micros end = time_ + std::chrono::round<Micros>(Duration(seconds)); time_ < end;) {
    frame(std::min(Micros(16'667), end - time_));
  }
}

void Game::define() {
  if (!definitions_.empty()) builder_->take_catalog(std::exchange(definitions_, {}));
  batch_.stamp({.time = time_, .frame = frame_});
}

void Game::send() {
  define();
  builder_->take_records(batch_);
  batch_.clear(batch_.end());
}

void Game::drop() {
  define();
  model::Machines states = builder_->writer().states();
  states.apply(catalog_, batch_, 0, batch_.size());
  for (const std::string& part : model::encode_snapshot(states)) builder_->take_snapshot(part);
  batch_.clear(batch_.end());
}

store::View Game::view() {
  send();
  return builder_->view();
}

fs::path Game::close() {
  send();
  builder_->close();
  return folder_ / "run.statescope";
}

pb::Reply analyse(const std::vector<store::View>& views, const std::string& text) {
  pb::Request request;
  if (!google::protobuf::TextFormat::ParseFromString(text, &request))
    throw std::runtime_error("bad request: " + text);
  return answer(views, request);
}

pb::CheckReply check(const store::View& view, const std::string& rules) {
  pb::Request request;
  request.mutable_check()->set_rules(rules);
  return answer({view}, request).check();
}

std::vector<std::string> findings(const store::View& view) {
  std::vector<std::string> all;
  const pb::Reply reply = analyse({view}, "findings {}");
  for (const pb::Finding& finding : reply.findings().findings())
    all.push_back(finding.kind() + ' ' + finding.machine());
  return all;
}

}  // namespace statescope::test
