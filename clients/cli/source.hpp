// Where a command's answers come from: a file, read in this process, or the server.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "proto/pb.hpp"
#include "server/export/export.hpp"

namespace statescope::cli {

// Either kind throws Error for a request that is refused.
class Source {
 public:
  // `recording` is what -r said: a file, an id, or nothing.
  explicit Source(std::string recording);
  ~Source();

  [[nodiscard]] bool is_file() const noexcept { return file_ != nullptr; }
  // Throws Failure, for a command that has no meaning for a file.
  void need_server(std::string_view command) const;

  // Settles on one recording, so that several calls ask the same. With no -r it is the newest, or, if
  // that lacks the machine, a live one that has it.
  enum class Among { all, live };
  pb::RecordingInfo pin(const std::string& machine = "", Among among = Among::all);

  // Fills in the request's `recording`, if it has one.
  pb::Reply call(pb::Request request);
  void export_to(pb::ExportRequest request, const exports::Sink& sink);

 private:
  std::string recording_;
  std::unique_ptr<store::View> file_;
};

// Ids hold only a-z, 0-9 and "-", so anything else is a file.
[[nodiscard]] bool names_file(const std::string& recording);

// Gives the server a copy.
[[nodiscard]] pb::RecordingInfo upload(const std::filesystem::path& file);

}  // namespace statescope::cli
