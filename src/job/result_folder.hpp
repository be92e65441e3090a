#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "folders/ledger.hpp"
#include "job/folder_lock.hpp"
#include "keyreel/analysis.hpp"
#include "output/json.hpp"

namespace keyreel::job {

inline constexpr const char* summary_name = "summary.json";
inline constexpr const char* previous_summary_name = "summary.previous.json";

/// One video's folder, locked, and changed all at once or not at all.
///
/// New files gather in a private work folder. To replace an earlier result, `commit` first swaps
/// in a summary that names the files where they gathered, then links them into place, then swaps
/// in the final summary. So at every moment summary.json names whole files that belong to it.
///
/// A file belongs to the result while the summary names it. Keyreel's other files are removed.
/// Every member throws OutputError.
class ResultFolder {
public:
    /// `source` has the video's absolute paths or URLs. Waits for the lock.
    ResultFolder(const std::filesystem::path& path, Recording source, bool overwrite,
                 const RunOptions& run);
    ~ResultFolder();
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return ledger_.folder; }
    [[nodiscard]] const Ledger& ledger() const { return ledger_; }

    /// The summary that is there now, unless there is none or it is not valid.
    [[nodiscard]] std::optional<output::Json> stored_summary() const;

    /// Whether there is a summary that keyreel did not compute as it stands.
    [[nodiscard]] bool holds_edits() const;

    /// Whether `file` is this folder's summary.json.
    [[nodiscard]] bool is_own_summary(const std::filesystem::path& file) const;

    /// Says that the new summary carries the user's edits from `file`, which were made to the
    /// summary whose "revision" was `revision`.
    void take_edits(EditedFile file, output::Json revision);

    /// Says which sections the new summary brings, and of what content (empty if not yet known).
    /// Refuses to lose edits, unless overwriting, and the other sections in any case.
    void plan_summary(std::vector<std::string> sections, const std::string& fingerprint);

    /// Refuses a name that another file than keyreel's own has, unless overwriting.
    void require_replaceable(const std::string& name) const;

    /// Finishes or undoes what a killed run left.
    void recover();

    /// Makes the work folder and returns it. It may take temporary files.
    const std::filesystem::path& begin();

    /// Adds a file to the new result, as `name` relative to the folder.
    void stage(const std::string& name, std::string_view bytes);

    /// The same for a file already written in the work folder.
    void stage_file(const std::string& name, const std::filesystem::path& file,
                    std::string content_digest);

    /// Makes `summary` and the staged files the result. `computed` names its new sections.
    void commit(const output::Json& summary, const std::vector<std::string>& computed);

private:
    [[nodiscard]] std::filesystem::path staged_path(const std::string& name);
    [[nodiscard]] bool is_source(const std::filesystem::path& file) const;
    [[nodiscard]] bool is_edited(const output::Json& summary, const std::string& section) const;
    [[nodiscard]] bool builds_on_stored_edits() const;
    [[nodiscard]] bool edits_live_on() const;
    [[nodiscard]] bool needs_previous_summary() const;
    void require_readable_summary() const;
    void require_replaceable_summary(const std::string& fingerprint) const;
    void link_into_place(const std::vector<std::string>& names) const;
    void tidy(const output::Json& summary);

    FolderLock lock_;
    Ledger ledger_;
    Recording source_;
    bool overwrite_;
    std::vector<std::string> planned_sections_;
    EditedFile edited_from_;
    output::Json edited_revision_;
    bool working_ = false;
    std::filesystem::path work_;
    std::filesystem::path last_staged_folder_;
    std::map<std::string, std::string> staged_;  ///< Digests by name.
};

}  // namespace keyreel::job
