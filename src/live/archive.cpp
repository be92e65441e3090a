#include "live/archive.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/files.hpp"
#include "folders/ledger.hpp"
#include "keyreel/error.hpp"

namespace keyreel::live {
namespace {

namespace fs = std::filesystem;

RunOptions refusing_to_wait(const fs::path& folder) {
    return {.progress = [folder](std::string_view /*stage*/, double /*done*/) {
        throw OutputError(folder.string() +
                          ": another keyreel writes here; --name gives another folder");
    }};
}

/// Puts the file on the disk, so that a power cut leaves no name without its content. Returns its
/// size.
std::int64_t flush_to_disk(const fs::path& file) {
    const Descriptor opened(open(file.c_str(), O_WRONLY | O_CLOEXEC));
    if (!opened || fdatasync(opened.get()) != 0) check_written(file, last_error());
    return lseek(opened.get(), 0, SEEK_END);
}

bool is_taken(const fs::path& file) {
    std::error_code unknown;
    return fs::exists(fs::symlink_status(file, unknown));
}

}  // namespace

Archive::Shelf::Shelf(const fs::path& of_folder)
    : folder(of_folder), lock(of_folder, refusing_to_wait(of_folder)) {}

Archive::Archive(const std::vector<fs::path>& folders, std::optional<std::int64_t> cap)
    : cap_(cap) {
    for (const fs::path& folder : folders) {
        shelves_.emplace_back(folder);
        remove_drafts(shelves_.size() - 1);
    }
    take_stock();
    make_room();
}

Archive::~Archive() {
    for (std::size_t stream = 0; stream < shelves_.size(); ++stream) remove_drafts(stream);
}

const fs::path& Archive::folder(std::size_t stream) const { return shelves_[stream].folder; }

Archive::Files Archive::drafts(std::size_t stream) const {
    const fs::path hidden = folder(stream) / private_folder;
    return {hidden / "keyframe.part", hidden / "clip.part"};
}

fs::path Archive::marks(std::size_t stream) const {
    return folder(stream) / private_folder / "watched";
}

fs::path Archive::mark_of(const Kept& file) const {
    return marks(file.stream) / fmt::format("{}@{}@{}", file.name, file.bytes, file.changed);
}

void Archive::remove_drafts(std::size_t stream) const {
    const Files files = drafts(stream);
    unlink(files.keyframe.c_str());
    unlink(files.clip.c_str());
}

std::optional<std::int64_t> Archive::largest_clip() const {
    if (!cap_) return std::nullopt;
    return *cap_ / (4 * std::ssize(shelves_));
}

std::optional<Archive::Kept> Archive::describe(std::size_t stream, const fs::path& file) {
    struct stat status{};
    if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return Kept{.changed = (status.st_mtim.tv_sec * 1'000'000'000) + status.st_mtim.tv_nsec,
                .bytes = status.st_size,
                .stream = stream,
                .name = file.filename()};
}

void Archive::reserve(std::size_t stream, std::int64_t bytes) {
    if (!cap_) return;
    const std::scoped_lock lock(mutex_);
    shelves_[stream].reserved = bytes;
    make_room();
}

Archive::Files Archive::keep(std::size_t stream, const std::string& stem,
                             const std::string& clip_extension) {
    const bool has_clip = !clip_extension.empty();
    const Files written = drafts(stream);
    reserve(stream, flush_to_disk(written.keyframe) + (has_clip ? flush_to_disk(written.clip) : 0));

    const std::scoped_lock lock(mutex_);
    std::string path = folder(stream) / stem;
    for (int number = 2; is_taken(path + ".jpg") || is_taken(path + clip_extension); ++number) {
        path = folder(stream) / fmt::format("{}_{}", stem, number);
    }
    Files files{path + ".jpg", has_clip ? path + clip_extension : ""};
    create_folder(marks(stream));
    if (has_clip) shelve(stream, written.clip, files.clip);
    shelve(stream, written.keyframe, files.keyframe);
    shelves_[stream].reserved = 0;
    return files;
}

void Archive::shelve(std::size_t stream, const fs::path& draft, const fs::path& file) {
    std::optional<Kept> kept = describe(stream, draft);
    if (!kept) throw OutputError(draft.string() + ": was removed while it was being written");
    kept->name = file.filename();
    create_file(mark_of(*kept), "");  // First, so that a kill leaves no file that is never deleted.
    move_file(draft, file);
    if (!cap_) return;
    kept_bytes_ += kept->bytes;
    kept_.push_back(std::move(*kept));
}

void Archive::take_stock() {
    const Stopwatch stopwatch;
    kept_.clear();
    kept_bytes_ = 0;
    for (std::size_t stream = 0; stream < shelves_.size(); ++stream) {
        std::error_code error;
        for (fs::directory_iterator mark(marks(stream), error), end; !error && mark != end;
             mark.increment(error)) {
            const std::string name = mark->path().filename();
            std::optional<Kept> kept =
                describe(stream, folder(stream) / name.substr(0, name.find('@')));
            if (!kept || mark_of(*kept) != mark->path()) {
                unlink(mark->path().c_str());
            } else if (cap_) {
                kept_bytes_ += kept->bytes;
                kept_.push_back(std::move(*kept));
            }
        }
        if (error != std::errc::no_such_file_or_directory) check_written(marks(stream), error);
    }
    std::ranges::sort(kept_);
    stock_seconds_ = stopwatch.seconds();
    since_stock_ = {};
}

bool Archive::is_over_cap() const {
    std::int64_t total = kept_bytes_;
    for (const Shelf& shelf : shelves_) total += shelf.reserved;
    return cap_ && total > *cap_ && !kept_.empty();
}

void Archive::make_room() {
    // The user may have made room. Looking takes at most a hundredth of the time.
    if (is_over_cap() && since_stock_.seconds() > 100 * stock_seconds_) take_stock();
    for (; is_over_cap(); kept_.pop_front()) {
        const Kept& oldest = kept_.front();
        const fs::path file = folder(oldest.stream) / oldest.name;
        if (describe(oldest.stream, file) == oldest && unlink(file.c_str()) != 0 &&
            errno != ENOENT) {
            check_written(file, last_error());
        }
        unlink(mark_of(oldest).c_str());
        kept_bytes_ -= oldest.bytes;
    }
}

}  // namespace keyreel::live
