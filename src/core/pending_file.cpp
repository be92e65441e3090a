#include "core/pending_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "keyreel/error.hpp"

namespace keyreel {

namespace fs = std::filesystem;

void check_destination(const fs::path& file, bool overwrite) {
    std::error_code unknown;  // Whatever hides the file also stops the writing, with its cause.
    if (!file.has_filename() || fs::is_directory(file, unknown)) {
        check_written(file, std::make_error_code(std::errc::is_a_directory));
    }
    if (fs::is_other(file, unknown)) {
        throw OutputError(file.string() + ": is not a plain file; choose another name");
    }
    if (!overwrite && fs::exists(fs::symlink_status(file, unknown))) {
        throw OutputError(file.string() + ": already exists; --overwrite replaces it");
    }
    fs::path folder = fs::absolute(file, unknown).parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, unknown)) {
        folder = folder.parent_path();
    }
    if (access((folder / ".").c_str(), W_OK) != 0) check_written(file, last_error());
}

PendingFile::PendingFile(fs::path destination, bool overwrite)
    : destination_(std::move(destination)),
      overwrite_(overwrite),
      path_(destination_.parent_path() /
            fmt::format(".keyreel-{:08x}.part", std::random_device()())) {
    check_destination(destination_, overwrite_);
    if (destination_.has_parent_path()) create_folder(destination_.parent_path());
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    check(static_cast<bool>(file_));
}

PendingFile::~PendingFile() { unlink(path_.c_str()); }

void PendingFile::write(std::string_view bytes) const { check(write_all(file_, bytes)); }

void PendingFile::finish() {
    check(close(file_.release()) == 0);
    check_destination(destination_, overwrite_);  // Another run may have been quicker.
    move_file(path_, destination_);
}

void PendingFile::check(bool succeeded) const {
    if (!succeeded) check_written(destination_, last_error());
}

void save_file(const fs::path& file, std::string_view bytes, bool overwrite) {
    PendingFile pending(file, overwrite);
    pending.write(bytes);
    pending.finish();
}

}  // namespace keyreel
