// History and search, a page at a time.
//
// A machine's repeats of one refusal between two of its changes are one row, at the first of them, whatever
// the cursor or direction. So a page is read in three passes: the page itself; back from it, to drop rows
// that only continue an earlier one; and on from it, to finish counting.
#include <deque>
#include <map>
#include <unordered_set>
#include <utility>

#include "model/limits.hpp"
#include "server/query/queries.hpp"
#include "server/query/search.hpp"

namespace statescope::query {
namespace {

// What makes two refusals of one machine the same: the step, and the text of the detail.
using Sameness = std::pair<std::uint32_t, std::string>;

// A row that outlasts its block.
struct Line {
  Row row;
  std::string machine;
  std::string detail;
  // For a refusal: whether it may continue an earlier row, and whether repeats may follow `last`.
  bool open_before = false;
  bool open_after = false;
  Position last = 0;
  bool dropped = false;
};

// The refusals that further repeats would fold into.
using Folds = std::unordered_map<Slot, std::map<Sameness, Line*>>;

// Each command is worth a row of its own.
bool folds(const Step& step, const model::Detail& detail) {
  return step.kind == Kind::refusal && detail.by.empty();
}

class Page {
 public:
  Page(const Reader& reader, Window range, const pb::RecordsRequest& request)
      : reader_(reader),
        search_(reader, request.match()),
        range_(range),
        unread_(range),
        forward_(!request.backward()),
        folding_(!request.unfolded()),
        limit_(limited(request.limit(), 100, most_rows, "limit")) {
    if (request.has_cursor()) {
      unread_ = range.cut_to(forward_ ? Window{request.cursor(), store::never} : Window{0, request.cursor()});
    }
    from_edge_ = unread_ == range;
  }

  void answer(pb::RecordsReply& reply) {
    const bool stopped = !read();
    settle(Direction::backward);
    std::erase_if(lines_, [](const Line& line) { return line.dropped; });
    const auto earlier = [](const Line& a, const Line& b) { return a.row.position < b.row.position; };
    // Going backward, a row moves to each earlier repeat that is found.
    if (!forward_ && !std::is_sorted(lines_.rbegin(), lines_.rend(), earlier)) {
      std::sort(lines_.rbegin(), lines_.rend(), earlier);
    }
    const bool cut = lines_.size() > limit_;
    if (cut) {
      lines_.resize(limit_);
      pass(lines_.back().row);
    } else if (!stopped) {
      unread_ = forward_ ? Window{std::max(unread_.first, unread_.end), 0}
                         : Window{0, std::min(unread_.first, unread_.end)};
    }
    settle(Direction::forward);

    reply.set_cursor(forward_ ? unread_.first : unread_.end);
    reply.set_more(cut || stopped);
    reply.mutable_records()->Reserve(static_cast<int>(lines_.size()));
    for (Line& line : lines_) {
      const model::Detail detail = model::read_detail(line.detail);
      line.row.machine = line.machine;
      line.row.detail = &detail;
      fill_record(reader_.catalog, line.row, *reply.add_records());
    }
  }

 private:
  // Reads until one row more than the limit is sure of its place. True if it reached the range's end.
  bool read() {
    const Direction direction = forward_ ? Direction::forward : Direction::backward;
    const std::uint8_t* const wanted = search_.steps().data();
    const model::Move* const moves = reader_.catalog.moves().data();
    Walk walk = search_.walk(unread_, direction);
    bool room = true;
    while (const Excerpt* excerpt = room ? walk.next() : nullptr) {
      if (excerpt->gap) {
        while (!open_.empty()) close(open_.begin()->first);
        from_edge_ = true;
        room = add(search_.row(*excerpt->gap), {});
        continue;
      }
      room = excerpt->each(direction, [&](std::uint32_t index) {
        const std::uint32_t step = excerpt->records->steps[index];
        if (folding_ && is_change(moves[step].kind)) note_change(excerpt->records->slots[index]);
        const Row* const row = wanted[step] != 0 ? search_.row(*excerpt, index) : nullptr;
        return row == nullptr || add(*row, excerpt->records->detail_of(index));
      });
      // A block with no match may still hold the change that ends a fold.
      walk.only_steps(open_.empty() ? &search_.steps() : nullptr);
    }
    // What is still open has no repeat in the rest of what was read.
    for (const auto& [slot, lines] : open_) {
      for (const auto& [sameness, line] : lines) {
        if (room) (forward_ ? line->open_after : line->open_before) = false;
        if (forward_) line->last = unread_.first - 1;
      }
    }
    open_.clear();
    return room;
  }

  void note_change(Slot slot) {
    if (slot >= marks_.size()) marks_.resize(std::min(slot, model::max_slots) + 1);
    if (slot >= marks_.size()) return;
    if (marks_[slot] == Mark::open) close(slot);
    marks_[slot] = Mark::changed;
  }

  void close(Slot slot) {
    for (const auto& [sameness, line] : open_.at(slot)) {
      (forward_ ? line->open_after : line->open_before) = false;
      sure_ += forward_ ? 0 : 1;
    }
    open_.erase(slot);
    unchanged_.erase(slot);
    marks_[slot] = Mark::changed;
  }

  // False once the page is full.
  bool add(const Row& row, std::string_view detail) {
    pass(row);
    if (!folding_ || !folds(*row.step, *row.detail) || row.slot >= model::max_slots) {
      lines_.push_back({.row = row, .machine = std::string(row.machine), .detail = std::string(detail)});
      return ++sure_ <= limit_;
    }
    Line*& line = open_[row.slot][{raw(row.step_id), std::string(row.detail->text)}];
    if (line == nullptr) {
      line = &start_fold(row, detail);
    } else if (forward_) {
      ++line->row.count;
      line->row.until = row.time;
    } else {
      const Row later = std::exchange(line->row, row);
      line->row.count += later.count;
      line->row.until = later.until;
      line->detail = detail;
    }
    // Rows that may yet be dropped are bounded too; the page is then short, and says that there is more.
    return sure_ <= limit_ && lines_.size() - sure_ <= most_rows;
  }

  Line& start_fold(const Row& row, std::string_view detail) {
    if (row.slot >= marks_.size()) marks_.resize(row.slot + 1);
    if (std::exchange(marks_[row.slot], Mark::open) == Mark::unseen && !from_edge_)
      unchanged_.insert(row.slot);
    const bool open_behind = unchanged_.contains(row.slot);
    sure_ += forward_ && !open_behind ? 1 : 0;
    return lines_.emplace_back(Line{.row = row,
                                    .machine = std::string(row.machine),
                                    .detail = std::string(detail),
                                    .open_before = !forward_ || open_behind,
                                    .open_after = forward_ || open_behind,
                                    .last = row.position});
  }

  void pass(const Row& row) {
    if (forward_) {
      unread_.first = row.position + (row.step->kind == Kind::gap ? row.count : 1);
    } else {
      unread_.end = row.position;
    }
  }

  // Follows the machines of the rows that are open on one side, until each changes.
  void settle(Direction side) {
    const bool after = side == Direction::forward;
    std::unordered_map<Slot, std::vector<Line*>> waiting;
    Window window = after ? Window{store::never, range_.end} : Window{range_.first, 0};
    for (Line& line : lines_) {
      if (!(after ? line.open_after : line.open_before)) continue;
      waiting[line.row.slot].push_back(&line);
      if (after) window.first = std::min(window.first, line.last + 1);
      if (!after) window.end = std::max(window.end, line.row.position);
    }
    Walk walk(reader_, window, side);
    while (!waiting.empty()) {
      std::vector<Slot> slots;
      slots.reserve(waiting.size());
      for (const auto& [slot, lines] : waiting) slots.push_back(slot);
      walk.only_slots(std::move(slots));
      const Excerpt* const excerpt = walk.next();
      if (excerpt == nullptr || excerpt->gap) return;
      excerpt->each(side, [&](std::uint32_t index) {
        const auto found = waiting.find(excerpt->records->slots[index]);
        if (found == waiting.end()) return true;
        std::erase_if(found->second, [&](Line* line) { return settles(*line, *excerpt, index, after); });
        if (found->second.empty()) waiting.erase(found);
        return !waiting.empty();
      });
    }
  }

  // Holds one record of the row's machine against it. True if nothing further can matter to it.
  bool settles(Line& line, const Excerpt& excerpt, std::uint32_t index, bool after) const {
    const Position position = excerpt.position(index);
    if (after ? position <= line.last : position >= line.row.position) return false;
    const StepId step = excerpt.records->step(index);
    if (step != line.row.step_id) return is_change(reader_.catalog.step(step).kind);
    if (const std::string_view bytes = excerpt.records->detail_of(index); bytes != line.detail) {
      const model::Detail detail = model::read_detail(bytes);
      if (!folds(*line.row.step, detail) || detail.text != model::read_detail(line.detail).text) return false;
    }
    if (after) {
      ++line.row.count;
      line.row.until = excerpt.records->stamp_of(index).time;
    }
    line.dropped = !after;
    return line.dropped;
  }

  enum class Mark : std::uint8_t { unseen, changed, open };

  const Reader& reader_;
  Search search_;
  Window range_;
  Window unread_;
  bool forward_;
  bool folding_;
  std::size_t limit_;
  // Reading began at the range's own edge, or has passed a gap, so no fold reaches in from behind.
  bool from_edge_ = false;
  std::deque<Line> lines_;
  std::size_t sure_ = 0;
  Folds open_;
  std::vector<Mark> marks_;
  // The slots of `open_` whose folds may reach in from behind.
  std::unordered_set<Slot> unchanged_;
};

}  // namespace

void records_in(const Reader& reader, Window window, const pb::RecordsRequest& request,
                pb::RecordsReply& reply) {
  Page(reader, window, request).answer(reply);
}

void records(const Reader& reader, const pb::RecordsRequest& request, pb::RecordsReply& reply) {
  records_in(reader, reader.period(request.range()).window, request, reply);
}

}  // namespace statescope::query
