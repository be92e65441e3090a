#pragma once

#include <filesystem>
#include <string_view>

#include "core/files.hpp"

// A file that the user named, written whole or not at all. Everything throws OutputError.

namespace keyreel {

/// Throws what writing `file` would, as far as that can be told before the work.
void check_destination(const std::filesystem::path& file, bool overwrite);

/// Grows under a hidden name beside its destination, and is removed unless it is finished.
class PendingFile {
public:
    /// Makes missing folders.
    PendingFile(std::filesystem::path destination, bool overwrite);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    void write(std::string_view bytes) const;
    void finish();

private:
    void check(bool succeeded) const;

    std::filesystem::path destination_;
    bool overwrite_;
    std::filesystem::path path_;
    Descriptor file_;
};

/// The same for bytes that are all at hand.
void save_file(const std::filesystem::path& file, std::string_view bytes, bool overwrite);

}  // namespace keyreel
