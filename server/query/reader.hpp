// What every query starts from: one view of a recording, with times turned into positions.
#pragma once

#include <algorithm>
#include <stop_token>
#include <string>
#include <vector>

#include "model/limits.hpp"
#include "server/error.hpp"
#include "server/store/view.hpp"

namespace statescope::query {

using model::Position;
using model::Slot;
using store::to_seconds;

// The records from `first` up to `end`.
struct Window {
  Position first = 0;
  Position end = 0;

  [[nodiscard]] bool empty() const noexcept { return first >= end; }
  [[nodiscard]] bool holds(Position position) const noexcept { return position >= first && position < end; }
  [[nodiscard]] Window cut_to(Window other) const noexcept {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
  friend bool operator==(const Window&, const Window&) = default;
};

// A Range. Both times are included, and the window holds each gap that either lies in.
struct Period {
  Micros start{};
  Micros end{};
  Window window;
};

// Whether records of this kind may change a machine's leaves.
[[nodiscard]] constexpr bool is_change(Kind kind) noexcept {
  return kind == Kind::began || kind == Kind::transition || kind == Kind::rewind || kind == Kind::ended;
}

// Lasts for one query.
class Reader {
 public:
  Reader(const store::View& of, std::stop_token token)
      : view(of), catalog(of.catalog()), identity(of.identity()), stop(std::move(token)) {}

  const store::View& view;
  const model::Catalog& catalog;
  const std::string identity;
  const std::stop_token stop;

  // Every loop over blocks calls this.
  void check_stop() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  [[nodiscard]] Period period(const pb::Range& range) const;
  // The records at this time, without a gap that only starts then.
  [[nodiscard]] Window window_at(Micros time) const;
  // A moment given as a time keeps that time, up to the latest. The default is the latest, but for a game
  // that has quit, just before it ended its machines.
  [[nodiscard]] store::Place place(const pb::Moment& moment) const;

  // View::gaps, in steps, since it may have to read every block.
  [[nodiscard]] std::vector<store::Gap> gaps(Window window) const;

  // View::states_before, made quick for a view that follows a game and so asks near the same place again.
  [[nodiscard]] model::Machines states_before(Position position) const;
  // The same for those who only read them, and so may be spared a copy.
  [[nodiscard]] std::shared_ptr<const model::Machines> states_at(Position position) const;

 private:
  [[nodiscard]] store::Place before_teardown() const;
  [[nodiscard]] store::Place after_record(Position position) const;
};

// Throws Error above `most`.
void expect_at_most(std::uint32_t asked, std::uint32_t most, const char* field);
// `asked`, or `usual` for 0, within the same limit.
[[nodiscard]] std::uint32_t limited(std::uint32_t asked, std::uint32_t usual, std::uint32_t most,
                                    const char* field);

// Runs a query. Records that break the protocol can only have come from a damaged file.
template <class Query>
void blaming_the_file(Query&& query) {
  try {
    query();
  } catch (const model::Malformed& fault) {
    throw Error::bad_file(std::string("the recording is damaged (") + fault.what() +
                          "); get another copy of it");
  }
}

void fill_gap(const store::Gap& gap, pb::Gap& out);

}  // namespace statescope::query
