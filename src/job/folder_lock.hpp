#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "keyreel/analysis.hpp"

namespace keyreel::job {

/// The sole right to write in a folder, among all processes. A killed holder loses it.
class FolderLock {
public:
    /// Makes the folder if need be, and waits for its turn. Throws OutputError and Cancelled.
    FolderLock(std::filesystem::path folder, const RunOptions& run);

    /// Removes the folder again if this lock made it and it is still empty.
    ~FolderLock();

    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    [[nodiscard]] bool try_lock();

    std::filesystem::path folder_;
    std::filesystem::path path_;
    Descriptor file_;
    bool made_folder_ = false;
};

}  // namespace keyreel::job
