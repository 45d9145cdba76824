#include "net/tls.hpp"

#include <stdexcept>

#ifdef STATESCOPE_TLS

#include <openssl/x509v3.h>

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include "platform/platform.hpp"

namespace statescope::net {
namespace {

namespace ssl = asio::ssl;

class OpenSslCipher : public Cipher {
 public:
  // Only a client has a `host`.
  OpenSslCipher(Tcp& socket, ssl::context& context, std::string host)
      : stream_(socket, context), host_(std::move(host)) {}

  void shake_hands(Done done) override {
    if (!host_.empty() && !expect_host()) {
      return asio::post(stream_.get_executor(), [done] { done(asio::error::invalid_argument, 0); });
    }
    stream_.async_handshake(host_.empty() ? ssl::stream_base::server : ssl::stream_base::client,
                            [done = std::move(done)](Failure failure) { done(failure, 0); });
  }

  // HTTP and WebSocket mark their own ends, so a peer that just closes has cut nothing unnoticed.
  void read(asio::mutable_buffer into, Done done) override {
    stream_.async_read_some(into, [done = std::move(done)](Failure failure, std::size_t size) {
      done(failure == ssl::error::stream_truncated ? asio::error::eof : failure, size);
    });
  }

  void write(const Pieces& pieces, Done done) override { stream_.async_write_some(pieces, std::move(done)); }

  std::string fault(Failure failure) override {
    const long verdict = SSL_get_verify_result(stream_.native_handle());
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      return "its certificate is not for " + host_ + "; put a name that it is for in STATESCOPE_URL";
    }
    if (verdict != X509_V_OK) {
      const bool dated = verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID;
      return std::string("its certificate is not trusted (") + X509_verify_cert_error_string(verdict) +
             (dated ? "); renew it, or set this machine's clock"
                    : "); for a private authority, set STATESCOPE_CA to its PEM file");
    }
    if (failure.category() != asio::error::get_ssl_category()) return {};
    return "TLS failed (" + failure.message() + "); a server with no certificate takes an http:// URL";
  }

 private:
  bool expect_host() {
    SSL* const session = stream_.native_handle();
    X509_VERIFY_PARAM* const expected = SSL_get0_param(session);
    if (X509_VERIFY_PARAM_set1_ip_asc(expected, host_.c_str()) == 1) return true;
    X509_VERIFY_PARAM_set_hostflags(expected, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return X509_VERIFY_PARAM_set1_host(expected, host_.data(), host_.size()) == 1 &&
           SSL_set_tlsext_host_name(session, host_.data()) == 1;
  }

  ssl::stream<Tcp&> stream_;
  std::string host_;
};

struct OpenSslTls : Tls {
  explicit OpenSslTls(std::string host) : host(std::move(host)) {
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    SSL_CTX_set_options(context.native_handle(), SSL_OP_NO_RENEGOTIATION);
  }
  std::unique_ptr<Cipher> over(Tcp& socket) override {
    return std::make_unique<OpenSslCipher>(socket, context, host);
  }

  ssl::context context{ssl::context::tls};
  std::string host;
};

void trust_the_system(ssl::context& context) {
  context.set_default_verify_paths();
  for (const std::string& authority : platform::system_authorities()) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(authority.data());
    X509* const certificate = d2i_X509(nullptr, &bytes, static_cast<long>(authority.size()));
    if (certificate != nullptr)
      X509_STORE_add_cert(SSL_CTX_get_cert_store(context.native_handle()), certificate);
    X509_free(certificate);
  }
}

void expect_loaded(Failure failure, const std::string& file, const std::string& wanted) {
  if (!failure) return;
  throw std::runtime_error("cannot use \"" + file + "\" (" + failure.message() + "); it must be " + wanted);
}

}  // namespace

std::unique_ptr<Tls> client_tls(const Address& address) {
  auto tls = std::make_unique<OpenSslTls>(address.host);
  tls->context.set_verify_mode(ssl::verify_peer);
  if (const std::string file(without_blanks(address.ca_file)); !file.empty()) {
    Failure failure;
    tls->context.load_verify_file(file, failure);
    expect_loaded(failure, file, "a PEM file of authorities, for STATESCOPE_CA");
  } else {
    trust_the_system(tls->context);
  }
  return tls;
}

std::unique_ptr<Tls> server_tls(const std::string& certificate_file, const std::string& key_file) {
  auto tls = std::make_unique<OpenSslTls>("");
  // OpenSSL would ask for a password on the terminal, which a service does not have.
  SSL_CTX_set_default_passwd_cb(tls->context.native_handle(), [](char*, int, int, void*) { return 0; });
  Failure failure;
  tls->context.use_certificate_chain_file(certificate_file, failure);
  expect_loaded(failure, certificate_file, "a PEM file with the server's certificate");
  tls->context.use_private_key_file(key_file, ssl::context::pem, failure);
  // A key of another algorithm loads without complaint.
  if (!failure && SSL_CTX_check_private_key(tls->context.native_handle()) != 1) {
    failure = asio::error::invalid_argument;
  }
  expect_loaded(failure, key_file, "a PEM file with that certificate's key, and no password");
  return tls;
}

}  // namespace statescope::net

#else

namespace statescope::net {

std::unique_ptr<Tls> client_tls(const Address& /*address*/) {
  throw std::runtime_error(
      "this build of Statescope has no TLS; build it with OpenSSL and -DSTATESCOPE_TLS=ON, or use an http:// "
      "URL");
}

}  // namespace statescope::net

#endif
