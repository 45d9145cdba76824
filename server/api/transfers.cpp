#include "server/api/transfers.hpp"

#include <fstream>

#include "server/api/methods.hpp"
#include "server/export/export.hpp"
#include "server/store/recording.hpp"

namespace statescope::api {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t piece_bytes = std::size_t{256} * 1024;

// A recording's id is safe in a header, which a game's name is not.
Exchange::Response attachment(std::string_view content_type, const std::string& id,
                              std::string_view extension) {
  return {
      .content_type = std::string(content_type),
      .headers = {{"Content-Disposition", "attachment; filename=\"" + id + std::string(extension) + "\""}}};
}

void expect_upload_within(std::uint64_t size, std::uint64_t max_bytes) {
  if (size <= max_bytes) return;
  throw Error(pb::Error::CODE_TOO_LARGE, "an upload is at most " + std::to_string(max_bytes >> 30U) +
                                             " GiB; send a part of it, made with: statescope clip");
}

}  // namespace

void export_records(control::Hub& hub, const pb::ExportRequest& request, Exchange& exchange) {
  const exports::Format& format = exports::format(request.format());
  store::View view = hub.archive->find(request.recording())->view();
  const Exchange::Response response = attachment(format.content_type, view.info().id(), format.extension);
  const auto sink = [&](std::string_view bytes, double done) {
    if (!exchange.begun()) exchange.begin(response, std::nullopt);
    exchange.write(bytes, static_cast<int>(done * 100));
  };
  exports::write(view, request, sink, exchange.stop());
  if (!exchange.begun()) exchange.respond(response, {});
}

void download(control::Hub& hub, std::string_view id, Exchange& exchange) {
  const auto recording = hub.archive->find(id);
  const pb::RecordingInfo info = recording->info();
  const ingest::Draft copy(hub.library.draft_folder());
  hub.library.copy_whole(*recording, copy, exchange.stop());

  std::ifstream file(copy.path(), std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  std::uint64_t left = fs::file_size(copy.path());
  exchange.begin(attachment("application/octet-stream", info.id(), ".statescope"), left);
  for (std::string piece; left != 0; left -= piece.size()) {
    piece.resize(std::min<std::uint64_t>(left, piece_bytes));
    file.read(piece.data(), std::ssize(piece));
    exchange.write(piece, std::nullopt);
  }
}

void upload(control::Hub& hub, std::uint64_t max_bytes, Exchange& exchange) {
  expect_upload_within(exchange.request().length.value_or(0), max_bytes);
  const ingest::Draft draft(hub.library.draft_folder());
  ingest::Disk& disk = hub.library.disk();
  disk.expect_room_to_keep(exchange.request().length.value_or(0));
  std::ofstream file(draft.path(), std::ios::binary);
  std::string piece(piece_bytes, '\0');
  std::uint64_t total = 0;
  while (const std::size_t size = exchange.read(piece)) {
    expect_upload_within(total += size, max_bytes);
    disk.expect_room_to_keep(size);
    file.write(piece.data(), static_cast<std::streamsize>(size));
  }
  file.close();
  if (!file)
    throw Error(pb::Error::CODE_INTERNAL,
                "cannot save the upload; check the disk's free space and permissions");
  exchange.respond({.content_type = json_type}, to_json(hub.archive->adopt(draft)) + '\n');
}

}  // namespace statescope::api
