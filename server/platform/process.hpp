// What the server and the CLI need of their own process, and of those that they start.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace statescope::platform {

// Allows as many open files as the system will, since each live game needs up to five. Makes a write past a
// limit on the size of files fail, where it would end the process. Keeps glibc from hoarding memory. On
// Windows, closing the console then raises SIGTERM.
void prepare_to_serve();

// Before it is bound: no other socket may share its port, and the last server's connections are not in its
// way.
void prepare_to_listen(std::intptr_t socket);

// Deleting a large file can wait long for the disk. While the result lives, deleting this one only takes its
// name away, and afterwards another thread frees its room. Does nothing on Windows.
[[nodiscard]] std::shared_ptr<void> free_in_background(const std::filesystem::path& file);

// Where this user's programs keep their data. Not absolute if there is no such place.
[[nodiscard]] std::filesystem::path user_data_folder();

// Runs a program in place of this one, as far as its user can tell, with one more variable in its
// environment. It shares the standard streams, and from now on gets the signals that ask this process to end.
// Gives its exit code, or 128 plus the signal that ended it. Throws std::system_error if it cannot start.
[[nodiscard]] int run_child(std::vector<std::string> arguments, const std::string& name,
                            const std::string& value);

}  // namespace statescope::platform
