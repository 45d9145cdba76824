// Threads that share a frame's events, as a job system would.
#pragma once

#include <barrier>
#include <cstdint>
#include <functional>
#include <span>
#include <thread>
#include <vector>

#include "examples/crowd/workload.hpp"

namespace crowd {

class Crew {
 public:
  // The caller of `play` is one of the `threads`.
  Crew(unsigned threads, std::function<void(Cue)> send)
      : size_(threads), send_(std::move(send)), gate_(threads) {
    for (unsigned member = 1; member < size_; ++member) {
      others_.emplace_back([this, member] {
        for (gate_.arrive_and_wait(); !dismissed_; gate_.arrive_and_wait()) work(member);
      });
    }
  }

  ~Crew() {
    dismissed_ = true;
    gate_.arrive_and_wait();
  }

  // Deals the machines out anew for each quarter of the frame.
  void play(std::span<const Cue> frame) {
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t begin = frame.size() * quarter / 4;
      cues_ = frame.subspan(begin, frame.size() * (quarter + 1) / 4 - begin);
      deal_ = deal_ * 747'796'405U + 1U;
      gate_.arrive_and_wait();
      work(0);
    }
  }

 private:
  void work(unsigned member) {
    for (const Cue cue : cues_) {
      if ((((cue.machine() ^ deal_) * 2'654'435'761U) >> 16U) % size_ == member) send_(cue);
    }
    gate_.arrive_and_wait();
  }

  const unsigned size_;
  const std::function<void(Cue)> send_;
  std::span<const Cue> cues_;
  std::uint32_t deal_ = 0;
  bool dismissed_ = false;
  std::barrier<> gate_;
  std::vector<std::jthread> others_;
};

}  // namespace crowd
