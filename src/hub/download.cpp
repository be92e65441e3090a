#include "hub/download.hpp"

#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

#include "core/files.hpp"
#include "core/module.hpp"
#include "hub/http.hpp"

namespace keyreel::hub {
namespace {

namespace fs = std::filesystem;

constexpr int most_fruitless_tries = 3;

/// The start of a download, which one process at a time may add to.
class PartFile {
public:
    PartFile(const fs::path& file, Progress& progress) : path_(file.string() + ".part") {
        create_folder(file.parent_path());
        file_ = Descriptor(
            open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
        check(static_cast<bool>(file_));
        while (flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
            check(errno == EWOULDBLOCK);
            progress.update(0);
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] std::int64_t size() const { return lseek(file_.get(), 0, SEEK_END); }
    void append(std::string_view bytes) const { check(write_all(file_, bytes)); }
    void clear() const { check(ftruncate(file_.get(), 0) == 0); }

    [[nodiscard]] std::string sha256() const {
        const std::unique_ptr<GChecksum, decltype(&g_checksum_free)> sum(
            g_checksum_new(G_CHECKSUM_SHA256), g_checksum_free);
        std::vector<guchar> block(1 << 20);
        off_t offset = 0;
        while (const ssize_t length = pread(file_.get(), block.data(), block.size(), offset)) {
            check(length > 0);
            g_checksum_update(sum.get(), block.data(), length);
            offset += length;
        }
        return g_checksum_get_string(sum.get());
    }

    /// The file is trusted from then on, so its bytes reach the disk before its name does.
    void finish_as(const fs::path& file) const {
        check(fsync(file_.get()) == 0);
        move_file(path_, file);
    }

private:
    void check(bool succeeded) const {
        if (!succeeded) check_written(path_, last_error());
    }

    fs::path path_;
    Descriptor file_;
};

HttpReply continue_part(const std::string& url, const PartFile& part, Progress& progress) {
    const std::int64_t had = part.size();
    const auto report = [&](std::int64_t received, std::int64_t expected) {
        const auto whole = static_cast<double>(had + expected);
        progress.update(expected > 0 ? static_cast<double>(had + received) / whole : 0);
    };
    return load_module<Http>().send(
        {url, had, [&](std::string_view bytes) { part.append(bytes); }, report});
}

/// Goes on through broken connections for as long as they bring it further.
void complete_part(const std::string& url, const PartFile& part, Progress& progress) {
    std::int64_t furthest = part.size();
    for (int fruitless = 0;;) {
        const HttpReply reply = continue_part(url, part, progress);
        if (reply.failure.empty()) return;
        if (part.size() > furthest) {
            furthest = part.size();
            fruitless = 0;
        }
        if (reply.cannot_resume) part.clear();
        if (!(reply.may_pass || reply.cannot_resume) || ++fruitless > most_fruitless_tries) {
            throw DownloadError(reply.failure);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100) * fruitless * fruitless);
    }
}

}  // namespace

void download(const std::string& url, std::string_view sha256, const fs::path& file,
              Progress& progress) {
    std::error_code ignored;
    if (fs::exists(file, ignored)) return;
    const PartFile part(file, progress);
    if (fs::exists(file, ignored)) {  // By another caller, meanwhile.
        fs::remove(part.path(), ignored);
        return;
    }
    // What an earlier run left may be what is wrong, so then there is a second try from the start.
    for (int tries = part.size() > 0 ? 2 : 1; tries > 0; --tries) {
        complete_part(url, part, progress);
        if (part.sha256() == sha256) {
            part.finish_as(file);
            return;
        }
        part.clear();
    }
    throw DownloadError("what the server sent has the wrong SHA-256");
}

}  // namespace keyreel::hub
