#include "server/cluster/shared.hpp"

#include "server/access/secrets.hpp"
#include "server/cluster/fleet.hpp"

namespace statescope::cluster {
namespace {

constexpr const char* access_prefix = "access.";
constexpr const char* breakpoints_prefix = "breakpoints.";

// No server is involved.
struct DirectAccess {
  explicit DirectAccess(const Options& options) : nats(options), streams(nats, options) {}

  Nats nats;
  Streams streams;
  Bucket bucket{streams};
  SharedTokens tokens{bucket};
};

}  // namespace

class SharedTokens::Store final : public access::Store {
 public:
  Store(SharedTokens& tokens, std::shared_ptr<void> owner) : tokens_(tokens), owner_(std::move(owner)) {}

  std::map<std::string, std::string> all() override {
    tokens_.bucket_.catch_up();
    const std::scoped_lock lock(tokens_.mutex_);
    return tokens_.values_;
  }

  bool create(const std::string& key, const std::string& value) override {
    return tokens_.bucket_.edit(access_prefix + key,
                                [&](std::string& kept) { return std::exchange(kept, value).empty(); }) != 0;
  }

  void erase(const std::string& key) override {
    tokens_.bucket_.edit(access_prefix + key,
                         [](std::string& kept) { return !std::exchange(kept, {}).empty(); });
  }

  [[nodiscard]] bool is_remote() const override { return true; }

 private:
  SharedTokens& tokens_;
  std::shared_ptr<void> owner_;
};

SharedTokens::SharedTokens(Bucket& bucket) : bucket_(bucket) {
  bucket.follow(access_prefix, [this](const std::string& key, const std::string& value, std::uint64_t) {
    const std::scoped_lock lock(mutex_);
    values_[key] = value;
    if (value.empty()) values_.erase(key);
  });
}

std::unique_ptr<access::Store> SharedTokens::store(std::shared_ptr<void> owner) {
  return std::make_unique<Store>(*this, std::move(owner));
}

std::unique_ptr<access::Store> token_store(const Options& options) {
  // How many streams of batches there are is for the servers to say.
  Options for_tokens = options;
  for_tokens.batch_streams = 0;
  const auto direct = std::make_shared<DirectAccess>(for_tokens);
  try {
    direct->nats.connect();
    direct->streams.create();
  } catch (const Unavailable& failure) {
    throw Unavailable(std::string("NATS is unreachable (") + failure.what() +
                      "); check --nats and its nodes");
  }
  return direct->tokens.store(direct);
}

void share_breakpoints(Bucket& bucket, control::Breakpoints& breakpoints) {
  // A key is a hash, so only this tells whose list was deleted.
  auto games = std::make_shared<std::map<std::string, std::string>>();
  bucket.follow(breakpoints_prefix, [&breakpoints, games](const std::string& key, const std::string& value,
                                                          std::uint64_t revision) {
    pb::BreakpointsReply list;
    if (!list.ParseFromString(value)) return;
    if (!value.empty()) {
      (*games)[key] = list.game();
    } else if (const auto known = games->extract(key)) {
      list.set_game(known.mapped());
    }
    breakpoints.adopt(list, revision + 1);
  });
  breakpoints.share([&bucket](const std::string& game, const control::Breakpoints::Edit& edit) {
    pb::BreakpointsReply list;
    bucket.edit(breakpoints_prefix + access::hash_of(game), [&](std::string& value) {
      if (!list.ParseFromString(value)) list.Clear();
      list.set_game(game);
      edit(list);
      value = list.breakpoints().empty() ? std::string() : list.SerializeAsString();
      return true;
    });
    return list;
  });
}

}  // namespace statescope::cluster
