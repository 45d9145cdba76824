#include "tests/bench/process.hpp"

#include <fcntl.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

google::protobuf::Value field_of(const std::string& json, const std::string& field) {
  google::protobuf::Struct object;
  if (!google::protobuf::util::JsonStringToMessage(json, &object).ok() || !object.fields().contains(field)) {
    throw std::runtime_error("no \"" + field + "\" in: " + json);
  }
  return object.fields().at(field);
}

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

Process::Process(std::vector<std::string> arguments) : name_(arguments.at(0)) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe for " + name_);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start " + name_);
  if (pid_ == 0) {
    dup2(ends[1], STDOUT_FILENO);
    execvp(argv[0], argv.data());
    _exit(127);
  }
  close(ends[1]);
  output_ = fdopen(ends[0], "r");
}

Process::~Process() {
  if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
  std::fclose(output_);
}

std::string Process::line() {
  std::string text;
  for (int c = std::fgetc(output_); c != EOF && c != '\n'; c = std::fgetc(output_))
    text += static_cast<char>(c);
  return text;
}

void Process::interrupt() const { kill(pid_, SIGINT); }

Process::Usage Process::wait(int highest_code) {
  while (std::fgetc(output_) != EOF) {
  }
  int status = 0;
  rusage usage{};
  wait4(std::exchange(pid_, 0), &status, 0, &usage);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > highest_code) throw std::runtime_error(name_ + " failed");
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024};
}

double number_in(const std::string& json, const std::string& field) {
  return field_of(json, field).number_value();
}

std::string text_in(const std::string& json, const std::string& field) {
  const google::protobuf::Value value = field_of(json, field);
  return (value.has_list_value() ? value.list_value().values(0) : value).string_value();
}

}  // namespace bench
