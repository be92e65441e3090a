#include "job/claim.hpp"

#include "job/inputs.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;

/// Whether the folder of `ledger` is free, or belongs to this source, perhaps before it moved.
bool may_use(const Ledger& ledger, const Identity& source) {
    std::error_code error;
    if (ledger.source.empty()) {
        return !fs::exists(ledger.folder, error) || fs::is_directory(ledger.folder, error);
    }
    const std::string& first = ledger.source.front();
    return ledger.source == source.address.parts ||
           (ledger.fingerprint == source.fingerprint && !media::is_url(first) &&
            !fs::exists(first, error) && !error);
}

}  // namespace

Identity identify(const Recording& recording) {
    Identity source{addresses_of(recording)};
    bool has_stream = false;
    for (const std::string& part : recording.parts) {
        std::error_code ignored;
        if (media::is_url(part) || fs::is_fifo(part, ignored)) {
            has_stream = true;
        } else {
            source.fingerprint +=
                (source.fingerprint.empty() ? "" : "+") + media::fingerprint(part);
        }
    }
    if (has_stream) source.fingerprint.clear();
    return source;
}

std::unique_ptr<ResultFolder> claim_folder(const fs::path& output, const Identity& source,
                                           bool has_namesake, bool overwrite,
                                           const RunOptions& run) {
    const Recording& address = source.address;
    const Ledger plain(output / plain_folder_name(address));
    const Ledger unique(output / unique_folder_name(address));
    const bool wants_plain =
        plain.source == address.parts || (!has_namesake && unique.source != address.parts);
    for (const Ledger* ledger : {&plain, &unique}) {
        if ((ledger == &plain && !wants_plain) || !may_use(*ledger, source)) continue;
        auto folder = std::make_unique<ResultFolder>(ledger->folder, address, overwrite, run);
        // Another run may have taken it while this one waited for the lock.
        if (may_use(folder->ledger(), source)) return folder;
    }
    throw OutputError(unique.folder.string() + ": is taken; choose another output folder");
}

}  // namespace keyreel::job
