// Prints rows as a table for people, or as JSON lines for scripts.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace statescope::cli {

enum class Colour { plain, dim, good, bad, notice };

struct Cell {
  std::string text;
  Colour colour = Colour::plain;
};

struct Column {
  std::string_view title;
  bool right_aligned = false;
  // For a live table, whose later rows are not known.
  std::size_t least_width = 0;
};

// Rows wait for `flush`, so that they line up. Columns only widen from one flush to the next.
class Table {
 public:
  Table(bool json, std::vector<Column> columns);

  // Only the spelling in use is worked out: `json` gives a line, and `cells` one Cell a column.
  template <class Item, class Json, class Cells>
  void add(const Item& item, Json json, Cells cells) {
    if (json_) {
      text_.append(json(item)).append(1, '\n');
    } else {
      add_cells(cells(item));
    }
  }

  void flush();

  // All of the above, for a list that is at hand.
  template <class Items, class Json, class Cells>
  void print(const Items& items, Json json, Cells cells) {
    for (const auto& item : items) add(item, json, cells);
    flush();
  }

  // Whether a table for people has had no row, so that the user needs a word of explanation.
  [[nodiscard]] bool blank() const noexcept { return !json_ && !titled_; }

 private:
  void add_cells(std::vector<Cell> cells);
  void lay_out(const std::vector<Cell>& row);

  bool json_;
  bool coloured_;
  bool titled_ = false;
  std::vector<Column> columns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<Cell>> rows_;
  std::string text_;
};

// How many terminal cells UTF-8 text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

// Seconds, to the millisecond.
[[nodiscard]] std::string short_seconds(double seconds);

// The date and minute.
[[nodiscard]] std::string local_time(double since_epoch);

// What `spell` gives for each item, with commas between.
template <class Items, class Spell>
[[nodiscard]] std::string comma_list(const Items& items, Spell spell) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(spell(item));
  return text;
}

}  // namespace statescope::cli
