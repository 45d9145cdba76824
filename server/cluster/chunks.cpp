#include "server/cluster/chunks.hpp"

#include <fstream>

#include "server/access/secrets.hpp"

namespace statescope::cluster {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{512} * 1024;

Error damaged_chunks() {
  return Error::bad_file("the recording's file in NATS does not match its checksums; check the nodes' disks");
}

}  // namespace

void each_piece(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
  std::ifstream file(path, std::ios::binary);
  std::string piece;
  for (std::uint64_t left = std::filesystem::file_size(path); left != 0; left -= piece.size()) {
    piece.resize(std::min<std::uint64_t>(left, chunk_bytes));
    if (!file.read(piece.data(), std::ssize(piece)))
      throw Error(pb::Error::CODE_INTERNAL, "cannot read " + path.string());
    take(piece);
  }
}

void write_pieces(const std::filesystem::path& path, const std::function<void(const PieceSink&)>& fill) {
  std::ofstream file(path, std::ios::binary);
  fill([&](std::string_view piece) { file << piece; });
  file.close();
  if (!file)
    throw Error(pb::Error::CODE_INTERNAL, "cannot save a copy of the recording; check the server's disk");
}

wire::Entry::File upload_chunks(Streams& streams, const std::filesystem::path& path,
                                const std::string& subject, const std::stop_token& stop) {
  wire::Entry::File file;
  file.set_subject(subject);
  std::string checksums;
  std::uint64_t last = 0;
  each_piece(path, [&](std::string_view piece) {
    if (stop.stop_requested()) throw Cancelled();
    wire::Chunk chunk;
    chunk.set_offset(file.bytes());
    chunk.set_bytes(piece.data(), piece.size());
    chunk.set_checksum(access::hash_of(piece));
    const auto added = streams.append(file_stream, subject, last, chunk.SerializeAsString());
    if (!added) throw Unavailable("another server has taken the recording over");
    last = *added;
    checksums += chunk.checksum();
    file.set_bytes(file.bytes() + piece.size());
  });
  file.set_checksum(access::hash_of(checksums));
  return file;
}

void download_chunks(Streams& streams, const wire::Entry::File& file, const std::filesystem::path& path) {
  write_pieces(path, [&](const PieceSink& write) {
    std::string checksums;
    wire::Chunk chunk;
    for (std::uint64_t offset = 0, from = 1; offset < file.bytes(); offset += chunk.bytes().size()) {
      const auto stored = streams.next(file_stream, file.subject(), from);
      if (!stored || stored->data().empty())
        throw Unavailable("a part of the recording's file is missing from NATS");
      if (!chunk.ParseFromString(stored->data()) || chunk.offset() != offset ||
          chunk.checksum() != access::hash_of(chunk.bytes())) {
        throw damaged_chunks();
      }
      write(chunk.bytes());
      checksums += chunk.checksum();
      from = stored->seq() + 1;
    }
    if (access::hash_of(checksums) != file.checksum()) throw damaged_chunks();
  });
}

}  // namespace statescope::cluster
