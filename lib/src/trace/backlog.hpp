// The batches that the server has yet to acknowledge, and the states just before the oldest of them.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "model/machines.hpp"
#include "trace/definitions.hpp"

namespace statescope::trace {

// What a server that has everything before some position needs next.
struct Shipment {
  // Snapshot messages, if the records from that position on are no longer all here.
  std::vector<std::string> snapshot;
  // Batch messages.
  std::vector<std::string> batches;
  // The position after them.
  model::Position end = 0;
};

// One thread uses it at a time.
class Backlog {
 public:
  Backlog(Spool& spool, const Definitions& definitions, std::size_t budget)
      : spool_(spool),
        definitions_(definitions),
        budget_(budget),
        log_(spool, PageKind::batches, log_page_size) {}

  void push(const model::Records& batch);
  // Forgets the batches that end at or before `position`.
  void acknowledge(model::Position position);
  // Drops the oldest batches until the rest fit the budget.
  void trim();

  // One large batch, or a few small ones. Copies of more would each take fresh pages from the system.
  [[nodiscard]] Shipment from(model::Position position) const;

  [[nodiscard]] bool full() const noexcept { return bytes_ > budget_; }
  [[nodiscard]] model::Position end() const noexcept {
    return batches_.empty() ? base_.position : batches_.back().end;
  }

 private:
  struct Batch {
    model::Position end = 0;
    std::string_view message;
    std::size_t page = 0;

    [[nodiscard]] std::size_t bytes() const { return Page::room_for(message) + sizeof(Batch); }
  };

  // Large enough that batches, which are never split, waste little of it.
  static constexpr std::size_t log_page_size = 16 * page_unit;

  void retire_oldest();
  void free_pages_before(std::size_t page);

  Spool& spool_;
  const Definitions& definitions_;
  const std::size_t budget_;
  Log log_;
  std::deque<Batch> batches_;
  std::size_t bytes_ = 0;

  model::Machines base_;
  // The base as it was some batches ago, for after a crash. The log still has those batches.
  Page* saved_base_ = nullptr;
  // A copy, so that applying a batch holds up no thread that defines a step.
  model::Catalog catalog_;
  std::size_t definitions_merged_ = 0;
  std::string encoded_;
  model::Records decoded_;
};

}  // namespace statescope::trace
