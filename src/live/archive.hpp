#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/stopwatch.hpp"
#include "job/folder_lock.hpp"

namespace keyreel::live {

/// The folders of the streams that one run watches, and their common disk cap. Any thread may
/// use it. Every member throws OutputError.
///
/// Each file that it keeps gets an empty mark in the private folder, whose name holds the file's
/// name, size and time of change. Only a file that matches its mark is ever deleted, so one that
/// the user has added, edited or renamed is safe.
class Archive {
public:
    /// The files of one event. `clip` is empty if it has none.
    struct Files {
        std::filesystem::path keyframe;
        std::filesystem::path clip;
    };

    /// Makes and locks the folders. `cap` is in bytes.
    Archive(const std::vector<std::filesystem::path>& folders, std::optional<std::int64_t> cap);
    ~Archive();

    [[nodiscard]] const std::filesystem::path& folder(std::size_t stream) const;

    /// Where a stream writes an event's files until they are whole.
    [[nodiscard]] Files drafts(std::size_t stream) const;

    /// A clip should end when it is this large, so that no event displaces all others.
    [[nodiscard]] std::optional<std::int64_t> largest_clip() const;

    /// Makes room for the stream's drafts to take `bytes`.
    void reserve(std::size_t stream, std::int64_t bytes);

    /// Gives the drafts their names: `stem`, with a number if that is taken. There is no clip if
    /// its extension is empty.
    [[nodiscard]] Files keep(std::size_t stream, const std::string& stem,
                             const std::string& clip_extension);

private:
    struct Shelf {
        explicit Shelf(const std::filesystem::path& of_folder);

        std::filesystem::path folder;
        job::FolderLock lock;
        std::int64_t reserved = 0;
    };

    struct Kept {
        std::int64_t changed = 0;  ///< In nanoseconds.
        std::int64_t bytes = 0;
        std::size_t stream = 0;
        std::string name;

        friend auto operator<=>(const Kept&, const Kept&) = default;
    };

    /// Absent unless `file` is a plain one.
    [[nodiscard]] static std::optional<Kept> describe(std::size_t stream,
                                                      const std::filesystem::path& file);
    [[nodiscard]] std::filesystem::path marks(std::size_t stream) const;
    [[nodiscard]] std::filesystem::path mark_of(const Kept& file) const;
    void remove_drafts(std::size_t stream) const;
    void shelve(std::size_t stream, const std::filesystem::path& draft,
                const std::filesystem::path& file);
    void take_stock();
    [[nodiscard]] bool is_over_cap() const;
    void make_room();

    std::optional<std::int64_t> cap_;
    std::mutex mutex_;
    std::deque<Shelf> shelves_;
    std::deque<Kept> kept_;  ///< Oldest first. Empty without a cap.
    std::int64_t kept_bytes_ = 0;
    Stopwatch since_stock_;
    double stock_seconds_ = 0;
};

}  // namespace keyreel::live
