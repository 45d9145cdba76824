#include "server/api/sharing.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "server/error.hpp"

namespace statescope::api {
namespace {

// `give_back` runs with the state's mutex held.
template <class State, class GiveBack>
Ticket ticket_of(const std::shared_ptr<State>& state, GiveBack give_back) {
  return Ticket(state.get(), [state, give_back](void*) {
    const std::scoped_lock lock(state->mutex);
    give_back(*state);
  });
}

}  // namespace

struct Quota::State {
  Share share;
  std::mutex mutex;
  std::uint64_t taken = 0;
  std::map<std::string, std::uint64_t> by_client;
};

Quota::Quota(Share share) : state_(std::make_shared<State>()) { state_->share = share; }

Ticket Quota::try_take(const std::string& client, std::uint64_t amount) {
  amount = std::max<std::uint64_t>(amount, 1);
  {
    const std::scoped_lock lock(state_->mutex);
    const auto own = state_->by_client.find(client);
    const std::uint64_t held = own == state_->by_client.end() ? 0 : own->second;
    if (state_->taken + amount > state_->share.total || held + amount > state_->share.each_client) return {};
    state_->taken += amount;
    state_->by_client[client] += amount;
  }
  return ticket_of(state_, [client, amount](State& state) {
    state.taken -= amount;
    state.by_client[client] -= amount;
    if (state.by_client[client] == 0) state.by_client.erase(client);
  });
}

Ticket Quota::take(const std::string& client, const std::string& things) {
  if (Ticket ticket = try_take(client, 1)) return ticket;
  throw Error(pb::Error::CODE_BUSY, "too many " + things + " at once: at most " +
                                        std::to_string(state_->share.each_client) + " for one client, and " +
                                        std::to_string(state_->share.total) + " in all; end some first");
}

struct Turns::State {
  struct Line {
    // Those that wait, and those that go.
    std::size_t length = 0;
    std::size_t going = 0;
    std::condition_variable_any moved;
  };

  void leave(const std::string& name) {
    if (--lines[name].length == 0) lines.erase(name);
  }

  std::size_t at_once = 0;
  std::mutex mutex;
  std::map<std::string, Line> lines;
};

Turns::Turns(std::size_t at_once) : state_(std::make_shared<State>()) { state_->at_once = at_once; }

Ticket Turns::wait(const std::string& line, const std::stop_token& stop) {
  {
    std::unique_lock lock(state_->mutex);
    State::Line& own = state_->lines[line];
    ++own.length;
    if (!own.moved.wait(lock, stop, [&] { return own.going < state_->at_once; })) {
      state_->leave(line);
      throw Cancelled();
    }
    ++own.going;
  }
  return ticket_of(state_, [line](State& state) {
    --state.lines[line].going;
    state.lines[line].moved.notify_one();
    state.leave(line);
  });
}

struct Lobby::State {
  // Gives the place's `evict`, if it was still held.
  std::function<void()> vacate(const std::string& address, std::uint64_t arrival) {
    const auto own = by_address.find(address);
    if (own == by_address.end()) return {};
    const auto place = own->second.extract(arrival);
    if (own->second.empty()) by_address.erase(own);
    if (!place) return {};
    ++free;
    return std::move(place.mapped());
  }

  std::mutex mutex;
  std::size_t free = 0;
  std::uint64_t arrivals = 0;
  std::map<std::string, std::map<std::uint64_t, std::function<void()>>> by_address;
};

Lobby::Lobby(std::size_t places) : state_(std::make_shared<State>()) { state_->free = places; }

Ticket Lobby::enter(const std::string& address, std::function<void()> evict) {
  std::function<void()> make_room;
  std::uint64_t arrival = 0;
  {
    const std::scoped_lock lock(state_->mutex);
    if (state_->free == 0) {
      const auto most =
          std::ranges::max_element(state_->by_address, {}, [](const auto& row) { return row.second.size(); });
      make_room = state_->vacate(most->first, most->second.begin()->first);
    }
    --state_->free;
    arrival = ++state_->arrivals;
    state_->by_address[address][arrival] = std::move(evict);
  }
  if (make_room) make_room();
  return ticket_of(state_, [address, arrival](State& state) { state.vacate(address, arrival); });
}

}  // namespace statescope::api
