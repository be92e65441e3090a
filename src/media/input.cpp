#include "media/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <system_error>
#include <vector>

#include "keyreel/error.hpp"
#include "media/container.hpp"
#include "media/ffmpeg.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

namespace keyreel::media {
namespace {

constexpr const char* network_timeout_microseconds = "30000000";

std::string errno_text() { return std::generic_category().message(errno); }

/// Where "user" ends and "@" stands in "scheme://user:password@host". Without a password the
/// two are equal.
struct Credentials {
    std::size_t user_end;
    std::size_t at;
};

std::optional<Credentials> find_credentials(std::string_view url) {
    const auto scheme_end = url.find("://");
    if (scheme_end == std::string_view::npos) return std::nullopt;
    const auto start = scheme_end + 3;
    const auto host_end = std::min(url.find_first_of("/?#", start), url.size());
    auto at = url.rfind('@', host_end);
    if (at == std::string_view::npos || at < start) {
        // A password typed with a raw '/', '?' or '#' looks like a port that is no number.
        const auto colon = url.rfind(':', host_end);
        const bool odd_port = colon > start && url[start] != '[' &&
                              url.find_first_not_of("0123456789", colon + 1) < host_end;
        at = url.rfind('@');
        if (!odd_port || at == std::string_view::npos) return std::nullopt;
    }
    return Credentials{.user_end = std::min(url.find(':', start), at), .at = at};
}

bool names_a_secret(const std::string& parameter) {
    constexpr std::array marks{"pas", "pwd", "psw", "secret", "token", "signature", "auth", "key"};
    return parameter == "pw" || parameter == "sig" ||
           std::ranges::any_of(marks, [&](const char* mark) {
               return av_stristr(parameter.c_str(), mark) != nullptr;
           });
}

int stop_requested(void* token) {
    return static_cast<const std::stop_token*>(token)->stop_requested() ? 1 : 0;
}

/// An open file under $TMPDIR that has no name, so that nothing is ever left behind.
std::FILE* nameless_file() {
    std::string path = std::filesystem::temp_directory_path() / "keyreel-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) throw OutputError(fmt::format("{}: {}", path, errno_text()));
    unlink(path.c_str());
    return allocated(fdopen(descriptor, "w+"));
}

}  // namespace

bool is_url(const std::string& input) {
    return av_stristart(input.c_str(), "http://", nullptr) != 0 ||
           av_stristart(input.c_str(), "https://", nullptr) != 0;
}

std::string public_name(const std::string& input) {
    if (input.find("://") == std::string::npos) return input;
    if (!is_url(input)) {
        // Cameras' own schemes put passwords anywhere, and the host is enough for a refusal.
        const auto start = input.find("://") + 3;
        const auto at = input.rfind('@');
        const auto host = at == std::string::npos || at < start ? start : at + 1;
        return input.substr(0, start) + input.substr(host, input.find_first_of("/?#", host) - host);
    }
    std::string name = input;
    if (const auto credentials = find_credentials(name)) {
        name.erase(credentials->user_end, credentials->at - credentials->user_end);
    }
    // Cameras and recorders often take the password as a parameter, and some within the path.
    for (auto equals = name.find('='); equals != std::string::npos;
         equals = name.find('=', equals + 1)) {
        const auto start = name.find_last_of("/?&;=", equals - 1) + 1;
        if (names_a_secret(name.substr(start, equals - start))) {
            name.erase(equals + 1, name.find_first_of("&;#", equals) - equals - 1);
        }
    }
    return name;
}

std::string with_password(std::string url, const std::string& password) {
    const auto credentials = find_credentials(url);
    if (password.empty() || !credentials || credentials->user_end != credentials->at) return url;
    return url.insert(credentials->at, ":" + escaped_for_url(password));
}

std::string escaped_for_url(const std::string& text) {
    std::string escaped;
    for (const unsigned char letter : text) {
        // FFmpeg keeps only 127 letters of an RTSP login, so plain ones stay as they are.
        escaped += letter < 128 && std::isalnum(letter) != 0 ? std::string(1, letter)
                                                             : fmt::format("%{:02X}", letter);
    }
    return escaped;
}

std::string fingerprint(const std::string& path) { return Input(path, {}).fingerprint(); }

Input::Input(const std::string& input, const RunOptions& run)
    : name_(public_name(input)), allows_playlists_(run.allow_playlists) {
    capture_log();
    if (is_url(input)) {
        address_ = with_password(input, run.url_password);
        const auto scheme_end = address_.begin() + static_cast<std::ptrdiff_t>(input.find(':'));
        std::transform(address_.begin(), scheme_end, address_.begin(), av_tolower);
        copy_stream(address_, run);
    } else {
        address_ = "file:" + input;
        open_file(input, run);
    }
    if (size_ == 0) fail("the file is empty");
}

void Input::open_file(const std::string& path, const RunOptions& run) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
        fail(path.find("://") == std::string::npos ? errno_text()
                                                   : "only files and http(s) URLs can be read");
    }
    if (S_ISFIFO(status.st_mode)) {
        copy_stream(address_, run);
        return;
    }
    if (!S_ISREG(status.st_mode)) fail(S_ISDIR(status.st_mode) ? "is a folder" : "not a file");
    file_.reset(std::fopen(path.c_str(), "rbe"));
    if (!file_) fail(errno_text());
    size_ = status.st_size;
}

void Input::copy_stream(const std::string& address, const RunOptions& run) {
    Dictionary options;
    options.set("protocol_whitelist", is_url(address) ? web_protocols : "file");
    options.set("tls_verify", "1");
    options.set("rw_timeout", network_timeout_microseconds);
    if (!allows_playlists_) options.set("max_redirects", "0");

    std::stop_token stop = run.stop;
    const AVIOInterruptCB interrupt{.callback = stop_requested, .opaque = &stop};
    AVIOContext* opened = nullptr;
    int status =
        avio_open2(&opened, address.c_str(), AVIO_FLAG_READ, &interrupt, options.address());
    const std::unique_ptr<AVIOContext, Free<avio_closep>> stream(opened);
    if (status == AVERROR(EIO) && !allows_playlists_) {
        fail("the server failed or redirects; name the final URL, or allow playlists to follow it");
    }

    file_.reset(nameless_file());
    const std::int64_t expected = status < 0 ? 0 : avio_size(stream.get());
    std::vector<std::uint8_t> buffer(1 << 18);
    while (status >= 0) {
        status = avio_read(stream.get(), buffer.data(), static_cast<int>(buffer.size()));
        if (status <= 0) break;
        if (std::fwrite(buffer.data(), status, 1, file_.get()) != 1 ||
            std::fflush(file_.get()) != 0) {
            throw OutputError(fmt::format("{}: {}", std::filesystem::temp_directory_path().string(),
                                          errno_text()));
        }
        size_ += status;
        if (run.progress && expected > 0) {
            run.progress("downloading", static_cast<double>(size_) / static_cast<double>(expected));
        }
    }
    if (stop.stop_requested()) throw Cancelled();
    if (status < 0 && status != AVERROR_EOF) fail(error_text(status));
}

std::int64_t Input::read(std::int64_t offset, std::span<std::uint8_t> buffer) const {
    // A file that grows while we read it stays as long as it was when opened.
    const auto wanted = std::clamp<std::int64_t>(size_ - offset, 0, std::ssize(buffer));
    const auto count = pread(fileno(file_.get()), buffer.data(), wanted, offset);
    return count < 0 ? -errno : count;
}

std::string Input::fingerprint() const {
    constexpr std::int64_t samples = 64;
    constexpr std::int64_t sample_size = 16 << 10;
    std::vector<std::uint8_t> sample(sample_size);
    const std::int64_t count = std::min(samples, (size_ + sample_size - 1) / sample_size);
    const std::int64_t last_offset = std::max<std::int64_t>(size_ - sample_size, 0);
    XXH64_hash_t hash = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        const auto length = read(last_offset * i / std::max<std::int64_t>(count - 1, 1), sample);
        if (length < 0) fail(std::generic_category().message(static_cast<int>(-length)));
        hash = XXH3_64bits_withSeed(sample.data(), length, hash);
    }
    return fmt::format("{}-{:016x}", size_, hash);
}

void Input::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", name_, cause));
}

}  // namespace keyreel::media
