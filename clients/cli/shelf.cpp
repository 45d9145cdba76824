#include "clients/cli/shelf.hpp"

#include <algorithm>
#include <filesystem>

#include "clients/cli/failure.hpp"
#include "clients/cli/readable.hpp"
#include "clients/cli/source.hpp"
#include "model/names.hpp"
#include "server/analysis/answer.hpp"

namespace statescope::cli {

namespace fs = std::filesystem;

std::vector<fs::path> recordings_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".statescope") files.push_back(entry.path());
  }
  return files;
}

pb::Selection Shelf::selection() { return selection({}); }

pb::Selection Shelf::selection(std::vector<std::string> names) {
  if (names.empty()) {
    names = options_.recordings;
    if (!options_.recording.empty()) names.push_back(options_.recording);
  }
  pb::Selection selection = options_.among;
  asks_server_ = asks_server_ || names.empty();
  for (const std::string& name : names) {
    if (name.empty()) throw Failure("a recording's name is empty");
    if (!names_file(name) && !fs::is_directory(name)) {
      asks_server_ = true;
      selection.add_recordings(name);
      continue;
    }
    const std::vector<fs::path> files =
        fs::is_directory(name) ? recordings_in(name) : std::vector<fs::path>{name};
    if (files.empty()) throw Failure("the folder " + in_quotes(name) + " has no .statescope file");
    for (const fs::path& file : files) {
      const std::string id = model::repaired(file.lexically_normal().string(), 3 * file.string().size());
      files_[id] = file;
      selection.add_recordings(id);
    }
  }
  return selection;
}

pb::Reply Shelf::ask(pb::AnalysisRequest* (pb::Request::*method)()) {
  pb::Request request;
  pb::AnalysisRequest& asked = *(request.*method)();
  *asked.mutable_among() = selection();
  asked.set_chart(options_.match.chart());
  return call(request);
}

pb::Reply Shelf::call(const pb::Request& request) const {
  if (files_.empty()) return Source("").call(request);
  if (asks_server_) {
    throw Failure("files and the server's recordings cannot be read together; give the server " +
                  in_quotes(files_.begin()->first) + " with `statescope open`, and use its id");
  }
  const auto open = [&](const std::string& id) { return store::open_file(readable(files_.at(id))); };
  const auto list = [&] {
    std::vector<pb::RecordingInfo> all;
    for (const auto& [id, path] : files_) all.emplace_back(open(id).info()).set_id(id);
    std::ranges::stable_sort(all, std::greater(), &pb::RecordingInfo::started);
    return all;
  };
  return analysis::answer({list, open, [](const std::string& id) { return id; }}, request, {});
}

}  // namespace statescope::cli
