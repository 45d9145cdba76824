#include "server/ingest/recovery.hpp"

#include <fstream>

#include "model/limits.hpp"
#include "server/error.hpp"

namespace statescope::ingest {
namespace {

std::string enveloped(const model::Message& message) {
  return model::envelope(message.field, message.body.size()) + message.body;
}

}  // namespace

pb::Hello read_hello(const std::string& message) {
  pb::Hello hello;
  if (!hello.ParseFromString(message)) throw model::Malformed("its Hello is damaged");
  check_hello(hello);
  return hello;
}

void replay(const trace::Remains& remains, Builder& into) {
  replay(remains, [&](std::string_view message) { into.take(message); });
}

void replay(const trace::Remains& remains, const std::function<void(std::string_view)>& take) {
  for (const model::Message& message : remains.messages) take(enveloped(message));
}

bool is_stream(const std::filesystem::path& file) {
  std::error_code ignored;
  std::string start(model::stream_magic.find_last_of(' '), '\0');
  return std::filesystem::is_regular_file(file, ignored) &&
         std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)) &&
         model::stream_magic.starts_with(start);
}

void build_from_stream(const std::filesystem::path& stream, const std::string& name,
                       const std::filesystem::path& recording, const std::function<void()>& go_on) {
  std::ifstream file(stream, std::ios::binary);
  std::streamoff whole = 0;
  try {
    model::Message message;
    if (!model::read_stream_start(file, message)) {
      throw Error::bad_file(name +
                            " is cut short, was copied as text, or is of a newer format; copy it again "
                            "as it is, or update Statescope");
    }
    Builder builder(recording, read_hello(message.body));
    for (whole = file.tellg(); model::read_message(file, message); whole = file.tellg()) {
      go_on();
      builder.take(enveloped(message));
    }
    builder.close();
  } catch (const model::Malformed& damage) {
    throw Error::bad_file(name + " is damaged after byte " + std::to_string(whole) + " (" + damage.what() +
                          "); copy it again, or cut it there to read what comes before");
  }
}

}  // namespace statescope::ingest
