#include "output/export.hpp"

#include <unistd.h>

#include <fmt/format.h>
#include <cstdlib>

#include "job/inputs.hpp"
#include "job/opened_summary.hpp"
#include "keyreel/error.hpp"
#include "keyreel/job.hpp"
#include "output/summary_json.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace job {
namespace {

namespace fs = std::filesystem;

/// The files of one export, gathered out of sight beside their place and then moved there.
class Delivery {
public:
    /// `output` is a folder, or the name for the main file.
    explicit Delivery(const fs::path& output) {
        std::error_code ignored;
        const bool is_folder = !output.has_filename() || fs::is_directory(output, ignored);
        folder_ = is_folder ? output : output.parent_path();
        if (!is_folder) chosen_name_ = output.filename();
        // Missing folders are made only once there is something to put in them.
        fs::path near = folder_;
        while (near.has_relative_path() && !fs::exists(near, ignored)) near = near.parent_path();
        std::string pattern = near / (std::string(private_folder) + "-XXXXXX");
        if (mkdtemp(pattern.data()) == nullptr) check_written(output, last_error());
        work_ = pattern;
    }

    ~Delivery() {
        std::error_code ignored;
        fs::remove_all(work_, ignored);
    }

    Delivery(const Delivery&) = delete;
    Delivery& operator=(const Delivery&) = delete;

    struct File {
        fs::path gathered;
        fs::path place;
        std::string digest;
    };

    /// The last one is the main file.
    void add(const fs::path& name, std::string_view bytes) {
        files_.push_back(
            {work_ / fmt::format("export-{}", files_.size()), folder_ / name, digest(bytes)});
        create_file(files_.back().gathered, bytes);
    }

    [[nodiscard]] const std::vector<File>& finish() {
        if (!chosen_name_.empty()) files_.back().place = folder_ / chosen_name_;
        return files_;
    }

    void put_in_place() const {
        for (const File& file : files_) {
            if (file.place.has_parent_path()) create_folder(file.place.parent_path());
            move_file(file.gathered, file.place);
        }
    }

    [[nodiscard]] const fs::path& work() const { return work_; }

private:
    fs::path folder_;
    fs::path chosen_name_;
    fs::path work_;
    std::vector<File> files_;
};

/// How the ledger of `home` names an export: within the folder so that it may move, else in full.
std::string ledger_key(const fs::path& place, const fs::path& home) {
    const fs::path file = fs::weakly_canonical(fs::absolute(place));
    const fs::path within = file.lexically_relative(fs::canonical(home));
    return output::percent_encode(*within.begin() == ".." ? file : within);
}

void require_replaceable(const Delivery::File& file, const std::vector<std::string>& inputs,
                         const Ledger& ledger, bool overwrite) {
    const auto refuse = [&](std::string_view cause) {
        throw OutputError(fmt::format("{}: {}", file.place.string(), cause));
    };
    std::error_code ignored;
    const auto status = fs::symlink_status(file.place, ignored);
    if (!fs::exists(status)) return;
    if (!fs::is_regular_file(status)) refuse("is not a plain file; choose another name");
    for (const std::string& input : inputs) {
        if (fs::equivalent(file.place, input, ignored)) refuse("is an input; choose another name");
    }
    if (overwrite) return;
    const std::string content = file_digest(file.place);
    const auto earlier = ledger.exports.find(ledger_key(file.place, ledger.folder));
    if (content == file.digest || (earlier != ledger.exports.end() && earlier->second == content)) {
        return;
    }
    refuse("is not as an export of this result left it; --overwrite replaces it");
}

}  // namespace
}  // namespace job

Exported export_summary(const std::filesystem::path& summary, ExportFormat format,
                        const RenderOptions& options) {
    const auto file = job::summary_file(summary);
    job::OpenedSummary opened(file, options);
    job::Delivery delivery(options.output.empty() ? file.parent_path() : options.output);
    output::write_export(
        output::summary_from_json(opened.portable_document(), file), format,
        {.summary_name = file,
         .store = [&](const std::string& name, auto bytes) { delivery.add(name, bytes); },
         .open_source = [&]() -> media::Video& { return opened.video(); },
         .scratch = delivery.work()});
    if (options.run.stop.stop_requested()) throw Cancelled();

    // A result folder remembers its exports, so that they can be made again after an edit.
    const auto& home = opened.home();
    std::optional<job::FolderLock> lock;
    if (access((home / private_folder).c_str(), W_OK) == 0) lock.emplace(home, options.run);
    Ledger ledger(home);
    std::vector<std::string> inputs = opened.source().address.parts;
    inputs.push_back(file);
    const auto& files = delivery.finish();
    for (const auto& each : files) {
        job::require_replaceable(each, inputs, ledger, options.overwrite);
        ledger.exports[job::ledger_key(each.place, home)] = each.digest;
    }
    delivery.put_in_place();
    if (lock) ledger.save();
    Summary met = opened.damage_met();
    return {files.back().place, std::move(met.lost), std::move(met.warnings)};
}

}  // namespace keyreel
