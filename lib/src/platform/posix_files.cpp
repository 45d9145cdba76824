#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "platform/files.hpp"

namespace statescope::platform {
namespace {

// Either lock belongs to the open file, so it also tells two scopes of one process apart.
bool take_lock(int file) {
#ifdef __linux__
  struct flock whole{};
  whole.l_type = F_WRLCK;
  return fcntl(file, F_OFD_SETLK, &whole) == 0;
#else
  return flock(file, LOCK_EX | LOCK_NB) == 0;
#endif
}

// 0, or the error.
int allocate(int file, off_t from, off_t bytes) {
  // Past this limit the system would kill the game.
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && std::cmp_greater(from + bytes, limit.rlim_cur)) return EFBIG;
#ifdef __linux__
  int error = EINTR;
  while (error == EINTR) error = posix_fallocate(file, from, bytes);
  return error;
#else
  return ftruncate(file, from + bytes) == 0 ? 0 : errno;
#endif
}

}  // namespace

std::filesystem::path spool_folder([[maybe_unused]] std::string& trouble) {
#ifdef __linux__
  const std::string folder = "/dev/shm/statescope-" + std::to_string(geteuid());
  mkdir(folder.c_str(), 0700);
  // Anyone could have made it first.
  struct stat found{};
  if (lstat(folder.c_str(), &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == geteuid() &&
      (found.st_mode & 077U) == 0) {
    return folder;
  }
  trouble = folder + " cannot be made, or is not this user's alone";
#endif
  return {};
}

struct HeldFile::Handles {
  std::filesystem::path path;
  // A mapping keeps its open file alive in a forked child, so the lock is on another.
  int lock = -1;
  int data = -1;
  off_t size = 0;
  std::vector<std::span<std::byte>> mapped;

  void close_files() {
    for (int* file : {&lock, &data}) {
      if (*file >= 0) close(std::exchange(*file, -1));
    }
  }
};

HeldFile::HeldFile(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}

HeldFile::~HeldFile() {
  for (const auto part : handles_->mapped) munmap(part.data(), part.size());
  handles_->close_files();
}

std::unique_ptr<HeldFile> HeldFile::create(const std::filesystem::path& path, std::error_code& error) {
  const int data = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  std::unique_ptr<HeldFile> file = data < 0 ? nullptr : claim(path);
  if (file != nullptr) {
    file->handles_->data = data;
  } else {
    error.assign(errno, std::generic_category());
    if (data >= 0) close(data);
  }
  return file;
}

std::unique_ptr<HeldFile> HeldFile::claim(const std::filesystem::path& path) {
  std::unique_ptr<HeldFile> file(new HeldFile(std::make_unique<Handles>()));
  file->handles_->path = path;
  file->handles_->lock = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
  return file->handles_->lock >= 0 && take_lock(file->handles_->lock) ? std::move(file) : nullptr;
}

std::byte* HeldFile::extend(std::size_t bytes, std::error_code& error) {
  int flags = MAP_SHARED;
#ifdef __linux__
  // So that no page faults in the middle of a frame.
  flags |= MAP_POPULATE;
#endif
  const int refusal = allocate(handles_->data, handles_->size, static_cast<off_t>(bytes));
  void* const start =
      refusal != 0 ? MAP_FAILED
                   : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, handles_->data, handles_->size);
  if (start == MAP_FAILED) {
    error.assign(refusal != 0 ? refusal : errno, std::generic_category());
    return nullptr;
  }
  handles_->size += static_cast<off_t>(bytes);
  return handles_->mapped.emplace_back(static_cast<std::byte*>(start), bytes).data();
}

void HeldFile::remove() {
  if (handles_->lock >= 0) unlink(handles_->path.c_str());
}

void HeldFile::disown() {
  if (handles_->data < 0) return;
  off_t offset = 0;
  for (const auto part : handles_->mapped) {
    std::ignore = mmap(part.data(), part.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                       handles_->data, offset);
    offset += static_cast<off_t>(part.size());
  }
  handles_->close_files();
}

}  // namespace statescope::platform
