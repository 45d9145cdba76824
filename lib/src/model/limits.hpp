// The protocol's stated limits, and the error for input that breaks the protocol.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace statescope::model {

inline constexpr std::uint32_t protocol_version = 1;
inline constexpr std::size_t max_message_bytes = std::size_t{512} * 1024;
inline constexpr std::size_t max_text_bytes = 1024;
inline constexpr std::uint32_t max_slots = 1U << 22U;
inline constexpr std::uint32_t max_depth = 256;

// Says what is wrong with a message, in words that fit a close reason.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace statescope::model
