#include "job/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "folders/ledger.hpp"
#include "keyreel/error.hpp"

namespace keyreel::job {

FolderLock::FolderLock(std::filesystem::path folder, const RunOptions& run)
    : folder_(std::move(folder)), path_(folder_ / private_folder / "lock") {
    if (folder_.has_parent_path()) create_folder(folder_.parent_path());
    while (!try_lock()) {
        if (run.stop.stop_requested()) throw Cancelled();
        if (run.progress) run.progress("waiting for another run", 0);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

FolderLock::~FolderLock() {
    unlink(path_.c_str());
    rmdir(path_.parent_path().c_str());
    if (made_folder_) rmdir(folder_.c_str());
}

bool FolderLock::try_lock() {
    if (mkdir(folder_.c_str(), 0777) == 0) {
        made_folder_ = true;
    } else if (errno != EEXIST) {
        check_written(folder_, last_error());
    }
    // A holder that leaves removes the file and its folders, perhaps just now.
    std::error_code ignored;
    const auto check = [&](bool done, const std::filesystem::path& parent) {
        const auto cause = last_error();
        if (!done && (cause.value() != ENOENT || is_symlink(parent, ignored))) {
            check_written(folder_, cause);
        }
        return done;
    };
    const auto inner = path_.parent_path();
    if (!check(mkdir(inner.c_str(), 0777) == 0 || errno == EEXIST, folder_)) return false;
    const int file = open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (!check(file >= 0, inner)) return false;
    file_ = Descriptor(file);
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) check_written(folder_, last_error());
        return false;
    }
    struct stat held{};
    struct stat named{};
    return fstat(file_.get(), &held) == 0 && stat(path_.c_str(), &named) == 0 &&
           held.st_ino == named.st_ino;
}

}  // namespace keyreel::job
