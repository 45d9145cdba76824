#include "clients/cli/table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <ctime>
#include <utility>

#include "clients/cli/terminal.hpp"
#include "server/export/text.hpp"

namespace statescope::cli {
namespace {

// Indexed by Colour.
constexpr std::array<std::string_view, 5> colour_codes{"", "\x1b[2m", "\x1b[32m", "\x1b[31m", "\x1b[33m"};

// One huge name must not push every other row off the screen.
constexpr std::size_t widest_column = 48;

std::size_t character_width(char32_t code) {
  const auto in = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (in(0x300, 0x36F) || in(0x200B, 0x200F) || in(0xFE00, 0xFE0F)) return 0;
  const bool wide = in(0x1100, 0x115F) || in(0x2E80, 0xA4CF) || in(0xAC00, 0xD7A3) || in(0xF900, 0xFAFF) ||
                    in(0xFF00, 0xFF60) || in(0x1F300, 0x1FAFF) || in(0x20000, 0x3FFFD);
  return wide ? 2 : 1;
}

}  // namespace

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i++]);
    const int ones = std::countl_one(lead);
    char32_t code = lead & (0x7FU >> ones);
    for (int more = ones - 1; more > 0 && i < text.size(); --more) code = code << 6U | (text[i++] & 0x3FU);
    width += ones == 0 ? 1 : character_width(code);
  }
  return width;
}

std::string short_seconds(double seconds) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), seconds, std::chars_format::fixed, 3).ptr};
}

std::string local_time(double since_epoch) {
  const auto time = static_cast<std::time_t>(since_epoch);
  const std::tm* parts = std::localtime(&time);
  std::array<char, 32> text{};
  return {text.data(),
          parts != nullptr ? std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", parts) : 0};
}

Table::Table(bool json, std::vector<Column> columns)
    : json_(json), coloured_(wants_colour()), columns_(std::move(columns)), widths_(columns_.size()) {}

void Table::add_cells(std::vector<Cell> cells) {
  if (!std::exchange(titled_, true)) {
    std::vector<Cell> titles;
    titles.reserve(columns_.size());
    for (const Column& column : columns_) titles.push_back({std::string(column.title), Colour::dim});
    add_cells(std::move(titles));
  }
  cells.resize(columns_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i].text = exports::harmless(cells[i].text);
    widths_[i] = std::max(
        {widths_[i], columns_[i].least_width, std::min(display_width(cells[i].text), widest_column)});
  }
  rows_.push_back(std::move(cells));
}

void Table::lay_out(const std::vector<Cell>& row) {
  // Owed before the next cell that has text, so that no line ends in spaces.
  std::size_t spaces = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Cell& cell = row[i];
    const std::size_t padding = widths_[i] - std::min(display_width(cell.text), widths_[i]);
    if (columns_[i].right_aligned) spaces += padding;
    if (!cell.text.empty()) {
      const std::string_view colour = colour_codes[coloured_ ? static_cast<std::size_t>(cell.colour) : 0];
      text_.append(std::exchange(spaces, 0), ' ').append(colour).append(cell.text);
      if (!colour.empty()) text_ += "\x1b[0m";
    }
    spaces += 2 + (columns_[i].right_aligned ? 0 : padding);
  }
  text_ += '\n';
}

void Table::flush() {
  for (const auto& row : rows_) lay_out(row);
  rows_.clear();
  cli::print(text_);
  text_.clear();
}

}  // namespace statescope::cli
