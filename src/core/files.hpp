#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

// Whole-file reading and writing, with errors that name the path and the cause.

namespace keyreel {

/// Owns a file descriptor; negative when there is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

/// `errno` as an error code.
[[nodiscard]] std::error_code last_error();

/// Throws OutputError("PATH: cause") if `error` is set.
void check_written(const std::filesystem::path& path, std::error_code error);

/// Writes all of `bytes`. False, with `errno` set, if that failed.
[[nodiscard]] bool write_all(const Descriptor& file, std::string_view bytes);

/// The first `limit` bytes of a file, or all of a shorter one. Throws InputError.
[[nodiscard]] std::string read_file(const std::filesystem::path& path,
                                    std::size_t limit = std::numeric_limits<std::size_t>::max());

// The rest throw OutputError.

/// Writes a file that must not exist yet. Leaves none if it fails.
void create_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes a folder and its parents, unless they exist.
void create_folder(const std::filesystem::path& path);

/// Puts `from` in the place of `to` in one step. A link at `to` is replaced, not followed.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Writes `path` so that a kill at any moment leaves the old content or the new. `scratch` is a
/// path on the same file system that nobody else uses.
void replace_file(const std::filesystem::path& path, std::string_view bytes,
                  const std::filesystem::path& scratch);

}  // namespace keyreel
