#include "server/access/secrets.hpp"

#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <iterator>
#include <span>
#include <stdexcept>

namespace statescope::access {
namespace {

std::string hexadecimal(std::span<const unsigned char> bytes) {
  std::string text;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

}  // namespace

std::string new_secret() {
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw std::runtime_error("the system has no random numbers");
  return "sst_" + hexadecimal(bytes);
}

std::string hash_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data()) == nullptr) {
    throw std::runtime_error("OpenSSL has no SHA-256");
  }
  return hexadecimal(digest);
}

}  // namespace statescope::access
