// Asks for an analysis of several recordings: files, read in this process, or the server's.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "clients/cli/options.hpp"

namespace statescope::cli {

[[nodiscard]] std::vector<std::filesystem::path> recordings_in(const std::filesystem::path& folder);

class Shelf {
 public:
  explicit Shelf(const Options& options) : options_(options) {}

  // What -r, --game, --build and --tag said.
  [[nodiscard]] pb::Selection selection();
  // The same, but with these ids, files and folders if there are any.
  [[nodiscard]] pb::Selection selection(std::vector<std::string> names);

  // For a request with selections from this shelf. Throws Error if it is refused.
  [[nodiscard]] pb::Reply call(const pb::Request& request) const;
  // Calls findings, coverage or totals, for the recordings and chart of the options.
  [[nodiscard]] pb::Reply ask(pb::AnalysisRequest* (pb::Request::*method)());

 private:
  const Options& options_;
  // A file's id is its path, made valid UTF-8.
  std::map<std::string, std::filesystem::path> files_;
  bool asks_server_ = false;
};

}  // namespace statescope::cli
