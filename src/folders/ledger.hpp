#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace keyreel {

/// In each folder that keyreel writes to: holds the ledger, the lock and unfinished work.
inline constexpr std::string_view private_folder = ".keyreel";

/// Identifies content: 16 hexadecimal digits.
[[nodiscard]] std::string digest(std::string_view bytes);

/// The same for a file of any size. Throws InputError.
[[nodiscard]] std::string file_digest(const std::filesystem::path& file);

/// The file from which a user's edits were rendered.
struct EditedFile {
    std::string address;  ///< Empty if there are no edits.
    std::string digest;   ///< Of the file when it was read.

    friend bool operator==(const EditedFile&, const EditedFile&) = default;
};

/// What keyreel wrote in one folder, by content, so that a file which the user has added or
/// changed is never taken for keyreel's own.
struct Ledger {
    /// Empty if the folder has no readable ledger: then nothing there is keyreel's.
    explicit Ledger(std::filesystem::path folder_path);

    /// Call it with the folder locked. Throws OutputError.
    void save() const;

    /// Whether the file `name` exists and is as keyreel wrote it.
    [[nodiscard]] bool owns(const std::string& name) const;

    friend bool operator==(const Ledger&, const Ledger&) = default;

    std::filesystem::path folder;
    std::vector<std::string> source;  ///< Whose folder it is: the address of each part.
    std::string fingerprint;
    /// Digests by relative path. A file has several while it is being replaced.
    std::map<std::string, std::set<std::string>> files;
    /// The summary's sections by name, with their digests as computed. An edited one has none.
    std::map<std::string, std::set<std::string>> sections;
    EditedFile edited_from;
    std::map<std::string, std::string> exports;  ///< Digests by path. No run removes these.
};

}  // namespace keyreel
