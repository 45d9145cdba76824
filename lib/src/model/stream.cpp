#include "model/stream.hpp"

#include <istream>
#include <ostream>
#include <random>

#include "model/wire.hpp"

namespace statescope::model {

std::string envelope(Envelope field, std::size_t size, Micros clock) {
  std::string head;
  wire::Writer out(head);
  wire::put(out, 15, clock);
  protozero::add_varint_to_buffer(&head,
                                  protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited));
  protozero::add_varint_to_buffer(&head, size);
  return head;
}

std::string random_hex(std::size_t digits) {
  std::random_device random;
  std::string text(digits, '0');
  for (char& digit : text) digit = "0123456789abcdef"[random() % 16];
  return text;
}

Message goodbye(Position position, bool abrupt) {
  Message message{.field = Envelope::goodbye};
  wire::Writer out(message.body);
  wire::put_fields(out, position, abrupt);
  return message;
}

Message heartbeat(Position position, const Stamp& reached) {
  Records nothing{.first = position};
  nothing.stamp(reached);
  Message message{.field = Envelope::batch};
  encode_batch(nothing, message.body);
  return message;
}

void write_message(std::ostream& file, const Message& message) {
  file << envelope(message.field, message.body.size()) << message.body;
}

bool read_message(std::istream& file, Message& into) {
  const int key = file.get();
  // After a power cut a file may end in zeros.
  if (key <= 0) return false;
  std::size_t size = 0;
  for (int shift = 0, byte = 0x80; byte >= 0x80 && shift < 28; shift += 7) {
    byte = file.get();
    if (byte < 0) return false;
    size |= static_cast<std::size_t>(byte & 0x7F) << shift;
  }
  if (key % 8 != 2 || key >= 0x80 || size > max_message_bytes) throw Malformed("a message's head is damaged");
  into.field = static_cast<Envelope>(key / 8);
  into.body.resize(size);
  return static_cast<bool>(file.read(into.body.data(), static_cast<std::streamsize>(size)));
}

bool read_stream_start(std::istream& file, Message& hello) {
  std::string magic(stream_magic.size(), '\0');
  file.read(magic.data(), static_cast<std::streamsize>(magic.size()));
  return magic == stream_magic && read_message(file, hello) && hello.field == Envelope::hello;
}

}  // namespace statescope::model
