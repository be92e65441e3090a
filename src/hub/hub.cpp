// The cache has the layout of the hub's own clients, so that one download serves them and keyreel:
// in models--OWNER--NAME, snapshots/COMMIT/FILE links to blobs/SHA256, and refs/main names a
// commit.

#include "hub/hub.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string>

#include "core/files.hpp"
#include "core/module.hpp"
#include "core/pending_file.hpp"
#include "hub/download.hpp"
#include "hub/http.hpp"

namespace keyreel::hub {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view weights_name = "model.safetensors";
constexpr std::string_view public_hub = "https://huggingface.co";
constexpr std::size_t commit_digits = 40;
constexpr std::size_t sha256_digits = 64;

std::optional<std::string> setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<fs::path> folder_setting(const char* name) {
    const auto text = setting(name);
    if (!text) return std::nullopt;
    return text->starts_with("~/") ? g_get_home_dir() + text->substr(1) : *text;
}

bool is_offline() {
    const std::string value = setting("HF_HUB_OFFLINE").value_or("");
    return std::ranges::any_of(std::array{"1", "on", "yes", "true"}, [&](const char* yes) {
        return g_ascii_strcasecmp(value.c_str(), yes) == 0;
    });
}

fs::path cache_of(std::string_view repository) {
    const fs::path home =
        folder_setting("HF_HOME").value_or(fs::path(g_get_user_cache_dir()) / "huggingface");
    const std::size_t slash = repository.find('/');
    return folder_setting("HF_HUB_CACHE").value_or(home / "hub") /
           fmt::format("models--{}--{}", repository.substr(0, slash), repository.substr(slash + 1));
}

std::string address_at(std::string_view hub, const Checkpoint& checkpoint) {
    while (hub.ends_with('/')) hub.remove_suffix(1);
    return fmt::format("{}/{}/resolve/{}/{}", hub, checkpoint.repository,
                       checkpoint.commit.empty() ? "main" : checkpoint.commit, weights_name);
}

std::string address_of(const Checkpoint& checkpoint) {
    return address_at(setting("HF_ENDPOINT").value_or(std::string(public_hub)), checkpoint);
}

/// It names the public hub, since HF_ENDPOINT can hold a password.
[[noreturn]] void fail_for(const Checkpoint& checkpoint, std::string_view cause) {
    throw InputError(fmt::format(
        "{0}: {1}; with --weights DIR, keyreel reads DIR/{0}/{2}, which you can get from {3}",
        checkpoint.repository, cause, weights_name, address_at(public_hub, checkpoint)));
}

/// These become file names, so nothing else may pass.
bool is_hex(std::string_view text, std::size_t digits) {
    return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool is_there(const fs::path& file) {
    std::error_code unknown;
    return fs::is_regular_file(file, unknown);
}

std::optional<fs::path> find_cached(const Checkpoint& checkpoint, const fs::path& cache) {
    std::string commit(checkpoint.commit);
    if (commit.empty() && is_there(cache / "refs/main"))
        commit = read_file(cache / "refs/main", commit_digits);
    const fs::path snapshot = cache / "snapshots" / commit / weights_name;
    if (is_hex(commit, commit_digits) && is_there(snapshot)) return fs::canonical(snapshot);
    // The same file may have come with another commit.
    const fs::path blob = cache / "blobs" / checkpoint.sha256;
    return is_there(blob) ? std::optional(blob) : std::nullopt;
}

struct Version {
    std::string commit;
    std::string sha256;
};

Version version_of(const Checkpoint& checkpoint, Progress& progress) {
    if (!checkpoint.sha256.empty())
        return {std::string(checkpoint.commit), std::string(checkpoint.sha256)};
    HttpReply reply = load_module<Http>().send(
        {.url = address_of(checkpoint), .report = [&](auto, auto) { progress.update(0); }});
    if (!reply.failure.empty()) throw DownloadError(reply.failure);
    Version version{
        reply.headers["x-repo-commit"],
        reply.headers[reply.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag"]};
    std::erase(version.sha256, '"');
    if (!is_hex(version.commit, commit_digits) || !is_hex(version.sha256, sha256_digits)) {
        throw DownloadError("the server does not say what the file's SHA-256 is");
    }
    return version;
}

fs::path add_to_cache(const Checkpoint& checkpoint, const fs::path& cache, const RunOptions& run) {
    const std::string stage = fmt::format("downloading {}", checkpoint.repository);
    Progress progress(run, stage);
    const auto [commit, sha256] = version_of(checkpoint, progress);
    fs::path blob = cache / "blobs" / sha256;
    download(address_of({checkpoint.repository, commit}), sha256, blob, progress);

    const fs::path snapshot = cache / "snapshots" / commit;
    create_folder(snapshot);
    std::error_code ignored;  // The link may be there already, and the blob serves without it.
    fs::create_symlink(fs::path("../../blobs") / sha256, snapshot / weights_name, ignored);
    if (checkpoint.commit.empty()) save_file(cache / "refs/main", commit, true);
    return blob;
}

}  // namespace

fs::path fetch(const Checkpoint& checkpoint, const RunOptions& run) {
    if (!run.weights.empty()) {
        fs::path file = run.weights / checkpoint.repository / weights_name;
        if (!is_there(file)) fail_for(checkpoint, "its weights are not in " + run.weights.string());
        return file;
    }
    const fs::path cache = cache_of(checkpoint.repository);
    if (auto file = find_cached(checkpoint, cache)) return std::move(*file);
    if (is_offline()) {
        fail_for(checkpoint,
                 "its weights are not in the cache, and HF_HUB_OFFLINE forbids a download");
    }
    try {
        return add_to_cache(checkpoint, cache, run);
    } catch (const DownloadError& error) {
        fail_for(checkpoint,
                 fmt::format("could not download its weights{} ({}). Run again to go on",
                             setting("HF_ENDPOINT") ? " from HF_ENDPOINT" : "", error.what()));
    }
}

}  // namespace keyreel::hub
