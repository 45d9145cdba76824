#include "server/cluster/nats.hpp"

#include <nats/nats.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "platform/platform.hpp"
#include "server/typed.hpp"

namespace statescope::cluster {

template <class T, void (*Destroy)(T*)>
struct Destroyer {
  void operator()(T* owned) const { Destroy(owned); }
};
template <class T, void (*Destroy)(T*)>
using Owned = std::unique_ptr<T, Destroyer<T, Destroy>>;
using OwnedMessage = Owned<natsMsg, natsMsg_Destroy>;

namespace {

std::string_view data_of(const natsMsg* message) {
  return {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))};
}

// libnats puts its own file and line first.
std::string cause_of(natsStatus status) {
  if (status == NATS_SECURE_CONNECTION_WANTED) return "the node does not offer TLS";
  const char* last = nats_GetLastError(nullptr);
  const std::string_view detail = last == nullptr ? "" : last;
  const std::size_t start = detail.find("): ");
  const bool telling = status == NATS_SSL_ERROR || status == NATS_ERR;
  return telling && start != std::string_view::npos ? std::string(detail.substr(start + 3))
                                                    : natsStatus_GetText(status);
}

std::vector<std::string> urls_in(const std::string& list) {
  std::vector<std::string> urls;
  std::istringstream stream(list);
  for (std::string part; std::getline(stream, part, ',');) {
    const std::string url(trimmed(part));
    if (url.empty()) continue;
    // What was typed is not repeated, since it may hold a password.
    if (url.ends_with("://") || url.find(' ') != std::string::npos ||
        (url.find("://") != std::string::npos && !url.starts_with("nats://") && !url.starts_with("tls://"))) {
      throw Error::invalid("--nats takes URLs like nats://host:4222 or tls://host:4222, with commas between");
    }
    urls.push_back(url);
  }
  if (urls.empty()) throw Error::invalid("a fleet needs --nats, with URLs like nats://host:4222");
  return urls;
}

const char* readable_file(const std::string& path, const std::string& option) {
  if (std::ifstream(path).peek() != std::ifstream::traits_type::eof()) return path.c_str();
  throw Error::invalid("cannot read \"" + path + "\", or it is empty; check " + option);
}

void expect_accepted(natsStatus status, const std::string& option) {
  if (status != NATS_OK) throw Error::invalid("cannot use " + option + ": " + cause_of(status));
}

void set_tls(natsOptions* settings, const Options& options) {
  if (options.certificate_file.has_value() != options.key_file.has_value())
    throw Error::invalid("a certificate for NATS needs both --nats-cert and --nats-key");
  expect_accepted(natsOptions_SetSecure(settings, true), "TLS");
  if (options.ca_file) {
    const char* file = readable_file(*options.ca_file, "--nats-ca");
    expect_accepted(natsOptions_LoadCATrustedCertificates(settings, file), "--nats-ca");
  }
  if (!options.certificate_file) return;
  const char* certificate = readable_file(*options.certificate_file, "--nats-cert");
  const char* key = readable_file(*options.key_file, "--nats-key");
  expect_accepted(natsOptions_LoadCertificatesChain(settings, certificate, key),
                  "--nats-cert and --nats-key");
}

// The JWT in a .creds file starts with "eyJ", and the seed with "SU". libnats' own reader fails on the line
// ends of Windows. It is read for each connection, so a renewed one needs no restart.
std::string word_in_creds(const std::string& path, std::string_view start) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (word.starts_with(start)) return word;
  }
  return {};
}

natsStatus give_jwt(char** jwt, char** /*failure*/, void* path) {
  *jwt = strdup(word_in_creds(*static_cast<std::string*>(path), "eyJ").c_str());
  return *jwt == nullptr ? NATS_NO_MEMORY : NATS_OK;
}

natsStatus sign_nonce(char** /*failure*/, unsigned char** signature, int* size, const char* nonce,
                      void* path) {
  return nats_Sign(word_in_creds(*static_cast<std::string*>(path), "SU").c_str(), nonce, signature, size);
}

// `creds` must outlive the settings.
void set_credentials(natsOptions* settings, std::optional<std::string>& creds) {
  if (creds) {
    const std::string file = readable_file(*creds, "--nats-creds");
    if (word_in_creds(file, "eyJ").empty() || word_in_creds(file, "SU").empty())
      throw Error::invalid("\"" + file +
                           "\" is no .creds file, with a user's JWT and seed; check --nats-creds");
    expect_accepted(natsOptions_SetUserCredentialsCallbacks(settings, give_jwt, &*creds, sign_nonce, &*creds),
                    "--nats-creds");
  }
  const std::string secret(trimmed(platform::variable("STATESCOPE_NATS_AUTH")));
  if (secret.empty()) return;
  const std::size_t colon = secret.find(':');
  expect_accepted(
      colon == std::string::npos
          ? natsOptions_SetToken(settings, secret.c_str())
          : natsOptions_SetUserInfo(settings, secret.substr(0, colon).c_str(), &secret[colon + 1]),
      "STATESCOPE_NATS_AUTH");
}

}  // namespace

struct Nats::Settings {
  std::optional<std::string> creds;
  Owned<natsOptions, natsOptions_Destroy> handle;
};

struct Nats::Connection {
  Owned<natsConnection, natsConnection_Destroy> handle;
};

Nats::Nats(const Options& options)
    : urls_(urls_in(options.urls.value_or(""))),
      next_url_(std::random_device()()),
      settings_(std::make_unique<Settings>()) {
  natsOptions* settings = nullptr;
  expect_accepted(natsOptions_Create(&settings), "libnats");
  settings_->handle.reset(settings);
  natsOptions_SetName(settings, "statescope");
  natsOptions_SetAllowReconnect(settings, false);
  natsOptions_SetIgnoreDiscoveredServers(settings, true);
  natsOptions_SetSendAsap(settings, true);
  natsOptions_SetTimeout(settings, 2000);
  natsOptions_SetWriteDeadline(settings, 5000);
  // It would print to stderr, and each such failure also fails a request.
  natsOptions_SetErrorHandler(
      settings, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
  set_credentials(settings, settings_->creds = options.credentials_file);
  if (options.ca_file || options.certificate_file || options.key_file ||
      std::ranges::any_of(urls_, [](const std::string& url) { return url.starts_with("tls://"); })) {
    set_tls(settings, options);
  }
}

Nats::~Nats() = default;

std::shared_ptr<Nats::Connection> Nats::current() const {
  const std::scoped_lock lock(mutex_);
  return connection_;
}

void Nats::connect() {
  if (const auto old = current()) natsConnection_Close(old->handle.get());
  std::string cause;
  for (std::size_t tried = 0; tried < urls_.size(); ++tried) {
    natsConnection* handle = nullptr;
    natsStatus status =
        natsOptions_SetURL(settings_->handle.get(), urls_[next_url_++ % urls_.size()].c_str());
    if (status == NATS_OK) status = natsConnection_Connect(&handle, settings_->handle.get());
    if (status == NATS_OK) {
      auto fresh = std::make_shared<Connection>();
      fresh->handle.reset(handle);
      const std::scoped_lock lock(mutex_);
      connection_.swap(fresh);
      return;
    }
    // A refusal says more than a node that is down.
    if (status != NATS_NO_SERVER && status != NATS_TIMEOUT && status != NATS_IO_ERROR &&
        status != NATS_CONNECTION_CLOSED)
      cause = cause_of(status);
  }
  throw Unavailable(cause.empty() ? "no node answers" : cause);
}

bool Nats::connected() const {
  const auto connection = current();
  return connection && natsConnection_Status(connection->handle.get()) == NATS_CONN_STATUS_CONNECTED;
}

void Nats::publish(const std::string& subject, std::string_view data) const {
  if (const auto connection = current())
    natsConnection_Publish(connection->handle.get(), subject.c_str(), data.data(),
                           static_cast<int>(data.size()));
}

std::string Nats::request(const std::string& subject, std::string_view data, std::chrono::milliseconds limit,
                          const Headers& headers) const {
  const auto connection = current();
  if (!connection) throw Unavailable("not connected");
  natsMsg* made = nullptr;
  natsStatus status =
      natsMsg_Create(&made, subject.c_str(), nullptr, data.data(), static_cast<int>(data.size()));
  const OwnedMessage question(made);
  for (const auto& [name, value] : headers) {
    if (status == NATS_OK) status = natsMsgHeader_Set(made, name, value.c_str());
  }
  natsMsg* got = nullptr;
  if (status == NATS_OK)
    status = natsConnection_RequestMsg(&got, connection->handle.get(), made, limit.count());
  const OwnedMessage answer(got);
  if (status != NATS_OK) throw Unavailable(natsStatus_GetText(status));
  return std::string(data_of(got));
}

std::jthread Nats::listen(std::string subject, Handler handler) const {
  return std::jthread(
      [this, subject = std::move(subject), handler = std::move(handler)](const std::stop_token& stop) {
        do {
          const auto connection = current();
          natsSubscription* made = nullptr;
          if (!connection ||
              natsConnection_SubscribeSync(&made, connection->handle.get(), subject.c_str()) != NATS_OK) {
            continue;
          }
          const Owned<natsSubscription, natsSubscription_Destroy> subscription(made);
          while (!stop.stop_requested() && natsSubscription_IsValid(made) && connection == current() &&
                 connected()) {
            natsMsg* got = nullptr;
            if (natsSubscription_NextMsg(&got, made, tick.count()) != NATS_OK) continue;
            const OwnedMessage message(got);
            const char* reply_to = natsMsg_GetReply(got);
            handler(data_of(got), reply_to == nullptr ? "" : reply_to);
          }
        } while (rest(stop, 20ms));
      });
}

}  // namespace statescope::cluster
