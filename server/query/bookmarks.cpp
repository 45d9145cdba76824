// The game's bookmarks and clients' notes, by time.
#include "model/detail.hpp"
#include "server/query/queries.hpp"

namespace statescope::query {

void bookmarks(const Reader& reader, pb::BookmarksReply& reply) {
  std::vector<store::Note> marks;
  const StepSet steps =
      steps_where(reader.catalog, [](const Step& step) { return step.kind == Kind::bookmark; });
  Walk walk(reader, {0, std::ranges::max(steps) == 0 ? 0 : reader.view.end()}, Direction::backward);
  walk.only_steps(&steps);
  while (const Excerpt* excerpt = marks.size() == most_rows ? nullptr : walk.next()) {
    excerpt->each(Direction::backward, [&](std::uint32_t index) {
      const model::Records& records = *excerpt->records;
      if (steps[records.steps[index]] == 0) return true;
      marks.push_back(
          {records.stamp_of(index).time, std::string(model::read_detail(records.detail_of(index)).text), ""});
      return marks.size() < most_rows;
    });
  }
  std::ranges::reverse(marks);
  std::ranges::move(reader.view.notes(), std::back_inserter(marks));
  std::ranges::stable_sort(marks, {}, &store::Note::time);
  for (store::Note& mark : marks) {
    pb::Bookmark& out = *reply.add_bookmarks();
    out.set_time(to_seconds(mark.time));
    out.set_text(std::move(mark.text));
    out.set_by(std::move(mark.by));
  }
}

}  // namespace statescope::query
