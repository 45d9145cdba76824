#include "platform/windows.hpp"

#include <intrin.h>
#include <wincrypt.h>

#include <chrono>

#include "platform/platform.hpp"
#include "platform/static_mutex.hpp"

namespace statescope::platform {
namespace {

// One that older systems, or the compiler's headers, may lack.
template <class Function>
Function* system_function(const wchar_t* library, const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(library), name)));
}

std::string narrow(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string bytes(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, nullptr, 0, nullptr, nullptr), '\0');
  WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), static_cast<int>(bytes.size()), nullptr,
                      nullptr);
  return bytes;
}

// FlsFree calls back on its own thread, once for each that was watched.
constinit thread_local bool freeing_hook = false;
using Question = BOOLEAN NTAPI();
constinit Question* process_is_ending = nullptr;

void NTAPI call_exit_hook(void* on_exit) {
  // An ending process has had its other threads killed, whichever locks they held.
  if (on_exit == nullptr || freeing_hook || (process_is_ending != nullptr && process_is_ending() != 0))
    return;
  reinterpret_cast<void (*)(void*)>(on_exit)(nullptr);
}

}  // namespace

std::wstring wide(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring units(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, nullptr, 0), L'\0');
  MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), static_cast<int>(units.size()));
  return units;
}

std::string variable(const char* name) {
  // No variable is longer.
  std::wstring value(32'768, L'\0');
  value.resize(GetEnvironmentVariableW(wide(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
  return narrow(value);
}

void StaticMutex::lock() { AcquireSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&state_)); }

void StaticMutex::unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&state_)); }

ThreadExitHook::ThreadExitHook(void (*on_exit)(void*)) : on_exit_(on_exit), key_(FlsAlloc(call_exit_hook)) {
  [[maybe_unused]] static const bool found =
      (process_is_ending = system_function<Question>(L"ntdll", "RtlDllShutdownInProgress")) != nullptr;
  valid_ = key_ != FLS_OUT_OF_INDEXES;
}

ThreadExitHook::~ThreadExitHook() {
  freeing_hook = true;
  if (valid_) FlsFree(key_);
  freeing_hook = false;
}

void ThreadExitHook::watch_this_thread() {
  if (valid_) FlsSetValue(key_, reinterpret_cast<void*>(on_exit_));
}

std::uint64_t thread_id() noexcept { return GetCurrentThreadId(); }

void on_fork(void (* /*in_child*/)()) {}

std::uint64_t cycles() noexcept {
#if defined(_M_X64) || defined(__x86_64__)
  return __rdtsc();
#else
  return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

void become_background_thread() {
  if (auto* const name = system_function<HRESULT WINAPI(HANDLE, PCWSTR)>(L"kernel32", "SetThreadDescription"))
    name(GetCurrentThread(), L"statescope");
}

void keep_from_children(std::intptr_t socket) {
  SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}

bool trap_if_debugged() {
  if (IsDebuggerPresent() == 0) return false;
  DebugBreak();
  return true;
}

std::vector<std::string> system_authorities() {
  std::vector<std::string> found;
  const HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT");
  if (store == nullptr) return found;
  for (PCCERT_CONTEXT one = nullptr; (one = CertEnumCertificatesInStore(store, one)) != nullptr;)
    found.emplace_back(reinterpret_cast<const char*>(one->pbCertEncoded), one->cbCertEncoded);
  CertCloseStore(store, 0);
  return found;
}

}  // namespace statescope::platform
