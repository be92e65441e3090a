#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "keyreel/analysis.hpp"

namespace keyreel::media {

/// True for "http://" and "https://" addresses. Everything else names a local file.
[[nodiscard]] bool is_url(const std::string& input);

/// `input` as it may be shown and stored: a URL loses its password.
[[nodiscard]] std::string public_name(const std::string& input);

/// `url` with `password` put in, if it names a user and no password.
[[nodiscard]] std::string with_password(std::string url, const std::string& password);

/// `text` as it may stand anywhere in a URL.
[[nodiscard]] std::string escaped_for_url(const std::string& text);

/// Identifies a local file by its size and samples of its content, in about a millisecond.
/// Equals `Source::fingerprint`. Throws InputError.
[[nodiscard]] std::string fingerprint(const std::string& path);

/// The bytes that the user named, readable at any offset from any thread. A URL or a pipe is
/// first copied to a nameless temporary file, since a video is read more than once.
class Input {
public:
    /// Throws InputError if the input is missing, unreadable or empty.
    Input(const std::string& input, const RunOptions& run);

    /// Fills as much of `buffer` as there are bytes from `offset` on. Returns their count, or
    /// minus errno.
    [[nodiscard]] std::int64_t read(std::int64_t offset, std::span<std::uint8_t> buffer) const;

    [[nodiscard]] std::int64_t size() const { return size_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string fingerprint() const;

    /// The address against which a playlist's entries resolve. It can hold a password.
    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] bool allows_playlists() const { return allows_playlists_; }

    /// Throws InputError for this input.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    struct Close {
        void operator()(std::FILE* file) const { (void)std::fclose(file); }
    };

    void open_file(const std::string& path, const RunOptions& run);
    void copy_stream(const std::string& address, const RunOptions& run);

    std::string name_;
    std::string address_;
    bool allows_playlists_;
    std::unique_ptr<std::FILE, Close> file_;
    std::int64_t size_ = 0;
};

}  // namespace keyreel::media
