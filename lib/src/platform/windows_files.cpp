#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "platform/files.hpp"
#include "platform/platform.hpp"
#include "platform/windows.hpp"

namespace statescope::platform {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD allocation_unit = 65'536;

// Rights for this user and nobody else, whatever the folder would pass on.
class UserOnly {
 public:
  UserOnly() {
    HANDLE token = nullptr;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return;
    const Handle closer(token);
    alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    auto* const list = reinterpret_cast<ACL*>(list_.data());
    DWORD size = 0;
    valid_ =
        GetTokenInformation(token, TokenUser, user.data(), static_cast<DWORD>(user.size()), &size) != 0 &&
        InitializeAcl(list, static_cast<DWORD>(list_.size()), ACL_REVISION) != 0 &&
        AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS,
                            reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid) != 0 &&
        InitializeSecurityDescriptor(&descriptor_, SECURITY_DESCRIPTOR_REVISION) != 0 &&
        SetSecurityDescriptorDacl(&descriptor_, TRUE, list, FALSE) != 0 &&
        SetSecurityDescriptorControl(&descriptor_, SE_DACL_PROTECTED, SE_DACL_PROTECTED) != 0;
  }
  UserOnly(const UserOnly&) = delete;
  UserOnly& operator=(const UserOnly&) = delete;

  // Null if they could not be made.
  [[nodiscard]] SECURITY_ATTRIBUTES* attributes() { return valid_ ? &attributes_ : nullptr; }

 private:
  alignas(
      DWORD) std::array<std::byte, sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE> list_{};
  SECURITY_DESCRIPTOR descriptor_{};
  SECURITY_ATTRIBUTES attributes_{sizeof attributes_, &descriptor_, FALSE};
  bool valid_ = false;
};

// Without the right to delete, which would shut out the standard library's streams.
Handle open_locked(const std::filesystem::path& path, DWORD disposition, SECURITY_ATTRIBUTES* rights) {
  Handle file = own(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, share_all, rights, disposition,
                                FILE_ATTRIBUTE_NORMAL, nullptr));
  // A lock also bars reading, so it is on a byte far past the end.
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30U;
  if (file &&
      LockFileEx(file.get(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) == 0)
    return nullptr;
  return file;
}

// Setting the size alone would leave holes on a compressed or sparse volume.
bool append_zeros(HANDLE file, std::size_t bytes) {
  const std::vector<char> zeros(allocation_unit);
  for (DWORD written = 0; bytes > 0; bytes -= written) {
    if (WriteFile(file, zeros.data(), allocation_unit, &written, nullptr) == 0 || written != allocation_unit)
      return false;
  }
  return true;
}

}  // namespace

std::filesystem::path spool_folder(std::string& trouble) {
  // Unlike TEMP, this is never shared with other users.
  const std::filesystem::path base = wide(variable("LOCALAPPDATA"));
  std::filesystem::path folder = base / "Temp" / "statescope";
  std::error_code error;
  if (base.is_absolute()) {
    std::filesystem::create_directories(folder, error);
    if (!error) return folder;
  }
  trouble = "%LOCALAPPDATA%\\Temp\\statescope cannot be made";
  return {};
}

struct HeldFile::Handles {
  std::filesystem::path path;
  Handle file;
  std::uint64_t size = 0;
  std::vector<std::span<std::byte>> views;
};

HeldFile::HeldFile(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}

HeldFile::~HeldFile() {
  for (const auto view : handles_->views) UnmapViewOfFile(view.data());
}

std::unique_ptr<HeldFile> HeldFile::create(const std::filesystem::path& path, std::error_code& error) {
  UserOnly rights;
  Handle file = rights.attributes() != nullptr ? open_locked(path, CREATE_NEW, rights.attributes()) : nullptr;
  if (!file) {
    error = last_error();
    return nullptr;
  }
  return std::unique_ptr<HeldFile>(new HeldFile(std::make_unique<Handles>(Handles{path, std::move(file)})));
}

std::unique_ptr<HeldFile> HeldFile::claim(const std::filesystem::path& path) {
  Handle file = open_locked(path, OPEN_EXISTING, nullptr);
  if (!file) return nullptr;
  return std::unique_ptr<HeldFile>(new HeldFile(std::make_unique<Handles>(Handles{path, std::move(file)})));
}

std::byte* HeldFile::extend(std::size_t bytes, std::error_code& error) {
  const HANDLE file = handles_->file.get();
  const std::uint64_t from = handles_->size;
  if (from == 0) {
    // The system then keeps it in memory for as long as it has room.
    FILE_BASIC_INFO basic{};
    basic.FileAttributes = FILE_ATTRIBUTE_TEMPORARY | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;
    SetFileInformationByHandle(file, FileBasicInfo, &basic, sizeof basic);
  }
  const std::uint64_t to = from + bytes;
  const Handle mapping(append_zeros(file, bytes)
                           ? CreateFileMappingW(file, nullptr, PAGE_READWRITE, static_cast<DWORD>(to >> 32U),
                                                static_cast<DWORD>(to), nullptr)
                           : nullptr);
  void* const view = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_WRITE, static_cast<DWORD>(from >> 32U),
                                             static_cast<DWORD>(from), bytes)
                             : nullptr;
  if (view == nullptr) {
    error = last_error();
    return nullptr;
  }
  handles_->size = to;
  // So that no page faults in the middle of a frame.
  for (std::size_t at = 0; at < bytes; at += 4096) static_cast<volatile char*>(view)[at] = 0;
  return handles_->views.emplace_back(static_cast<std::byte*>(view), bytes).data();
}

// DeleteFile refuses a mapped file. This way it goes with its last handle, however the process ends.
void HeldFile::remove() {
  // A server or another game may have it open for a moment, to read its head.
  for (int tries = 0; handles_->file && tries < 200; ++tries) {
    const Handle doomed = own(CreateFileW(handles_->path.c_str(), DELETE, share_all, nullptr, OPEN_EXISTING,
                                          FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    if (doomed || GetLastError() != ERROR_SHARING_VIOLATION) return;
    Sleep(5);
  }
}

void HeldFile::disown() {
  DWORD before = 0;
  for (const auto view : handles_->views) VirtualProtect(view.data(), view.size(), PAGE_WRITECOPY, &before);
  handles_->file.reset();
}

}  // namespace statescope::platform
