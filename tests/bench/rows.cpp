// The baseline, built the obvious way from the same libraries: a protobuf message over WebSocket for each
// transition, and a SQLite row for each message. `bench_rows --serve FILE` prints its port and records
// one game; `bench_rows --port N` is that game.
#include <sqlite3.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <condition_variable>
#include <iostream>
#include <mutex>

#include "examples/crowd/run.hpp"
#include "statescope/v1/query.pb.h"
#include "tests/bench/table_game.hpp"

namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using Stream = boost::beast::websocket::stream<tcp::socket, false>;
using Clock = std::chrono::steady_clock;

struct Transition {
  std::uint64_t frame;
  std::uint32_t machine;
  std::uint32_t state;
};

// Prints the number of rows when the game has left.
void serve(const std::string& file) {
  sqlite3* db = nullptr;
  sqlite3_open(file.c_str(), &db);
  const auto execute = [&](const char* sql) { sqlite3_exec(db, sql, nullptr, nullptr, nullptr); };
  execute(
      "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; CREATE TABLE transitions(frame, machine, state); "
      "BEGIN");
  sqlite3_stmt* insert = nullptr;
  sqlite3_prepare_v2(db, "INSERT INTO transitions VALUES (?, ?, ?)", -1, &insert, nullptr);

  asio::io_context io;
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  std::cout << acceptor.local_endpoint().port() << '\n' << std::flush;
  Stream stream(acceptor.accept());
  stream.accept();

  boost::beast::flat_buffer buffer;
  statescope::v1::Record record;
  std::uint64_t rows = 0;
  boost::system::error_code closed;
  for (auto committed = Clock::now(); stream.read(buffer, closed), !closed; buffer.clear()) {
    record.ParseFromArray(buffer.data().data(), static_cast<int>(buffer.size()));
    sqlite3_bind_int64(insert, 1, static_cast<std::int64_t>(record.frame()));
    sqlite3_bind_int64(insert, 2, static_cast<std::int64_t>(record.machine_id()));
    sqlite3_bind_int64(insert, 3, record.edge());
    rows += sqlite3_step(insert) == SQLITE_DONE ? 1 : 0;
    sqlite3_reset(insert);
    if (rows % 256 == 0 && Clock::now() - committed > std::chrono::milliseconds(250)) {
      execute("COMMIT; BEGIN");
      committed = Clock::now();
    }
  }
  execute("COMMIT");
  sqlite3_finalize(insert);
  sqlite3_close(db);
  std::cout << rows << '\n';
}

// Hands transitions to a sender thread, and holds the game back when that falls behind.
class Queue {
 public:
  void push(const Transition& transition) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return items_.size() < 100'000; });
    items_.push_back(transition);
  }
  void end_frame(bool last) {
    const std::lock_guard lock(mutex_);
    ended_ = last;
    changed_.notify_all();
  }
  bool take(std::vector<Transition>& into) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ended_ || !items_.empty(); });
    into.clear();
    into.swap(items_);
    changed_.notify_all();
    return !into.empty();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Transition> items_;
  bool ended_ = false;
};

void play(const crowd::Settings& settings, std::uint16_t port) {
  crowd::Script script = crowd::write_script(settings);
  asio::io_context io;
  Stream stream(io);
  stream.next_layer().connect({asio::ip::address_v4::loopback(), port});
  stream.handshake("127.0.0.1", "/");
  stream.binary(true);

  Queue queue;
  std::thread sender([&] {
    statescope::v1::Record record;
    std::string message;
    for (std::vector<Transition> taken; queue.take(taken);) {
      for (const Transition& transition : taken) {
        record.set_frame(transition.frame);
        record.set_machine_id(transition.machine);
        record.set_edge(transition.state);
        record.SerializeToString(&message);
        stream.write(asio::buffer(message));
      }
    }
    stream.close(boost::beast::websocket::close_code::normal);
  });

  bench::TableGame game(settings);
  crowd::Run run(settings);
  std::uint64_t frame = 0;
  run.play(script.cues, [&](std::span<const crowd::Cue> cues) {
    ++frame;
    for (const crowd::Cue cue : cues) queue.push({frame, cue.machine(), game.send(cue)});
    queue.end_frame(false);
    return true;
  });
  queue.end_frame(true);
  sender.join();
  run.report();
}

}  // namespace

int main(int argc, char** argv) {
  crowd::Settings settings;
  std::string file;
  std::uint16_t port = 0;
  CLI::App app("The crowd workload with a message and a row for each transition");
  crowd::add_flags(app, settings);
  app.add_option("--serve", file, "Be the server, and record to this file");
  app.add_option("--port", port, "Be the game, and report to this port on loopback");
  CLI11_PARSE(app, argc, argv);
  file.empty() ? play(settings, port) : serve(file);
}
