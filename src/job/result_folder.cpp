#include "job/result_folder.hpp"

#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "job/sections.hpp"
#include "keyreel/error.hpp"
#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;
using output::Json;

/// Where staged files lie, from the result folder.
std::string staging_prefix() { return fmt::format("{}/work/new/", private_folder); }

/// What is at `path` itself, not at the end of a link.
fs::file_type type_at(const fs::path& path) {
    std::error_code ignored;
    return fs::symlink_status(path, ignored).type();
}

bool is_taken(const fs::path& path) { return type_at(path) != fs::file_type::not_found; }

void remove_tree(const fs::path& path) {
    std::error_code error;
    fs::remove_all(path, error);
    check_written(path, error);
}

/// Calls `visit` on each string value in `json`.
template <typename Document>
void for_each_text(Document& json, const auto& visit) {
    if (json.is_string()) visit(json);
    if (!json.is_structured()) return;
    for (Document& item : json) for_each_text(item, visit);
}

std::set<std::string> texts_in(const Json& json) {
    std::set<std::string> texts;
    for_each_text(json, [&](const Json& text) { texts.insert(text.get<std::string>()); });
    return texts;
}

/// A browser saves 1.0 as 1, which is no edit.
void make_numbers_real(Json& json) {
    if (json.is_number()) json = json.get<double>();
    if (!json.is_structured()) return;
    for (Json& item : json) make_numbers_real(item);
}

std::string section_digest(const Json& summary, const std::string& name) {
    Json section = summary.value(name, Json());
    make_numbers_real(section);
    return digest(section.dump());
}

/// Throws InputError, naming the line or the entry that is wrong.
Json read_valid_summary(const fs::path& file) {
    Json summary = output::read_json(file);
    std::ignore = output::summary_from_json(summary, file);
    return summary;
}

}  // namespace

ResultFolder::ResultFolder(const fs::path& path, Recording source, bool overwrite,
                           const RunOptions& run)
    : lock_(path, run),
      ledger_(path),
      source_(std::move(source)),
      overwrite_(overwrite),
      work_(path / private_folder / "work") {}

ResultFolder::~ResultFolder() {
    try {
        if (working_) recover();
    } catch (const std::exception&) {
        return;  // The next run tries again.
    }
}

std::optional<Json> ResultFolder::stored_summary() const {
    std::error_code ignored;
    if (!fs::is_regular_file(path() / summary_name, ignored)) return std::nullopt;
    try {
        return read_valid_summary(path() / summary_name);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool ResultFolder::holds_edits() const {
    if (!is_taken(path() / summary_name)) return false;
    if (!ledger_.owns(summary_name) || !ledger_.edited_from.address.empty()) return true;
    // Sections keep their edits when another section is overwritten.
    const Json summary = stored_summary().value_or(Json::object());
    return std::ranges::any_of(section_names(summary),
                               [&](const auto& name) { return is_edited(summary, name); });
}

bool ResultFolder::is_edited(const Json& summary, const std::string& section) const {
    const auto computed = ledger_.sections.find(section);
    return computed == ledger_.sections.end() ||
           !computed->second.contains(section_digest(summary, section));
}

bool ResultFolder::is_own_summary(const fs::path& file) const {
    std::error_code ignored;
    return file.filename() == summary_name && fs::equivalent(file, path() / summary_name, ignored);
}

void ResultFolder::take_edits(EditedFile file, Json revision) {
    edited_from_ = std::move(file);
    edited_revision_ = std::move(revision);
}

bool ResultFolder::builds_on_stored_edits() const {
    const Json stored = stored_summary().value_or(Json::object()).value("revision", Json());
    return stored.is_string() && stored == edited_revision_;
}

/// Whether the stored edits are carried on by the new ones, kept in the file that brought them, or
/// about to be kept as the previous summary.
bool ResultFolder::edits_live_on() const {
    if (edited_from_.address.empty()) return false;
    const EditedFile& earlier = ledger_.edited_from;
    std::error_code ignored;
    return builds_on_stored_edits() || earlier.address == edited_from_.address ||
           (!is_own_summary(earlier.address) && fs::is_regular_file(earlier.address, ignored) &&
            file_digest(earlier.address) == earlier.digest);
}

/// A file that has changed since it was rendered may hold its edits and more, or unrelated ones.
bool ResultFolder::needs_previous_summary() const {
    const EditedFile& earlier = ledger_.edited_from;
    return !overwrite_ && earlier.address == edited_from_.address &&
           earlier.digest != edited_from_.digest && !is_own_summary(earlier.address) &&
           ledger_.owns(summary_name) && !builds_on_stored_edits();
}

void ResultFolder::plan_summary(std::vector<std::string> sections, const std::string& fingerprint) {
    planned_sections_ = std::move(sections);
    require_replaceable_summary(fingerprint);
}

/// No section can be carried over from a summary that cannot be read.
void ResultFolder::require_readable_summary() const {
    std::error_code ignored;
    if (!fs::is_regular_file(path() / summary_name, ignored)) return;
    try {
        std::ignore = read_valid_summary(path() / summary_name);
    } catch (const InputError& error) {
        const bool replaces_all = std::ranges::all_of(ledger_.sections, [&](const auto& section) {
            return std::ranges::count(planned_sections_, section.first) > 0;
        });
        if (replaces_all && overwrite_) return;
        throw OutputError(fmt::format(
            "{}; to go on, mend {}, or {}", error.what(), summary_name,
            replaces_all ? "delete or --overwrite it" : "delete it and lose its other sections"));
    }
}

void ResultFolder::require_replaceable_summary(const std::string& fingerprint) const {
    const fs::path file = path() / summary_name;
    if (is_own_summary(edited_from_.address)) {
        if (file_digest(file) == edited_from_.digest) return;
        throw OutputError(file.string() + ": was saved again meanwhile; render it once more");
    }
    require_readable_summary();
    require_replaceable(summary_name);
    if (needs_previous_summary()) require_replaceable(previous_summary_name);
    if (overwrite_ || !holds_edits() || edits_live_on()) return;

    // Only an analysis of the same content leaves the rest of the summary as it is.
    if (!edited_from_.address.empty() || fingerprint != ledger_.fingerprint) {
        throw OutputError(file.string() + ": holds edits; --overwrite replaces them");
    }
    const Json stored = stored_summary().value_or(Json::object());
    for (const std::string& name : planned_sections_) {
        if (!stored.contains(name) || !is_edited(stored, name)) continue;
        throw OutputError(fmt::format("{}: holds edits to \"{}\"; --overwrite replaces them",
                                      file.string(), name));
    }
}

void ResultFolder::require_replaceable(const std::string& name) const {
    const auto refuse = [](const fs::path& file, std::string_view cause) {
        throw OutputError(fmt::format("{}: {}", file.string(), cause));
    };
    const fs::path file = path() / name;
    fs::path parent = path();
    for (const fs::path& step : fs::path(name).parent_path()) {
        parent /= step;
        if (is_taken(parent) && type_at(parent) != fs::file_type::directory) {
            refuse(parent, "is in the way of a folder; move it");
        }
    }
    if (!is_taken(file)) return;
    if (type_at(file) == fs::file_type::directory) refuse(file, "is in the way of a file; move it");
    if (is_source(file)) refuse(file, "is the video itself; choose another output folder");
    if (overwrite_ || ledger_.owns(name)) return;
    refuse(file, ledger_.files.contains(name)
                     ? "edited since keyreel wrote it; --overwrite replaces it"
                     : "not written by keyreel; --overwrite replaces it");
}

bool ResultFolder::is_source(const fs::path& file) const {
    return std::ranges::any_of(source_.parts, [&](const std::string& part) {
        std::error_code ignored;
        return fs::equivalent(file, part, ignored);
    });
}

void ResultFolder::recover() {
    if (!is_taken(work_)) return;
    if (is_taken(path() / summary_name) && !ledger_.owns(summary_name)) {
        // The user's summary may name any of the files, so all of them stay.
        remove_tree(work_);
        return;
    }
    std::vector<std::string> staged;
    const std::string prefix = staging_prefix();
    for (const auto& text : texts_in(stored_summary().value_or(Json()))) {
        if (text.starts_with(prefix) && ledger_.files.contains(text.substr(prefix.size()))) {
            staged.push_back(text.substr(prefix.size()));
        }
    }
    if (!staged.empty() && is_taken(work_ / summary_name)) {
        for (const auto& name : staged) require_replaceable(name);
        link_into_place(staged);
        move_file(work_ / summary_name, path() / summary_name);
    }
    tidy(stored_summary().value_or(Json::object()));
}

const fs::path& ResultFolder::begin() {
    working_ = true;
    create_folder(work_);
    return work_;
}

fs::path ResultFolder::staged_path(const std::string& name) {
    fs::path file = path() / staging_prefix() / name;
    if (file.parent_path() != last_staged_folder_) create_folder(file.parent_path());
    last_staged_folder_ = file.parent_path();
    return file;
}

void ResultFolder::stage(const std::string& name, std::string_view bytes) {
    create_file(staged_path(name), bytes);
    staged_[name] = digest(bytes);
}

void ResultFolder::stage_file(const std::string& name, const fs::path& file,
                              std::string content_digest) {
    move_file(file, staged_path(name));
    staged_[name] = std::move(content_digest);
}

void ResultFolder::commit(const Json& summary, const std::vector<std::string>& computed) {
    const std::string fingerprint = summary.at("source").at("fingerprint");
    require_replaceable_summary(fingerprint);
    std::vector<std::string> names;
    for (const auto& [name, content] : staged_) {
        require_replaceable(name);
        names.push_back(name);
    }
    const auto write_summary = [&](const Json& json, const fs::path& file) {
        const std::string text = json.dump(2) + '\n';
        create_file(file, text);
        ledger_.files[summary_name].insert(digest(text));
    };
    write_summary(summary, work_ / summary_name);
    const bool needs_interim = !staged_.empty() && is_taken(path() / summary_name);
    if (needs_interim) {
        Json interim = summary;
        for_each_text(interim, [&](Json& text) {
            auto& name = text.get_ref<std::string&>();
            if (staged_.contains(name)) name.insert(0, staging_prefix());
        });
        write_summary(interim, work_ / "interim.json");
    }
    const bool keeps_previous = needs_previous_summary();
    if (keeps_previous) {
        const std::string text = read_file(path() / summary_name);
        create_file(work_ / previous_summary_name, text);
        ledger_.files[previous_summary_name].insert(digest(text));
    }

    // The ledger goes first, so that whatever a kill leaves is known to be keyreel's.
    ledger_.source = source_.parts;
    const bool edits_stay = edited_from_.address.empty() && !overwrite_ && holds_edits();
    if (!edits_stay) ledger_.edited_from = edited_from_;
    ledger_.fingerprint = fingerprint;
    for (const auto& name : section_names(summary)) ledger_.sections.try_emplace(name);
    for (const auto& name : computed) ledger_.sections[name].insert(section_digest(summary, name));
    for (const auto& [name, content] : staged_) ledger_.files[name].insert(content);
    ledger_.save();

    if (keeps_previous) move_file(work_ / previous_summary_name, path() / previous_summary_name);
    if (needs_interim) move_file(work_ / "interim.json", path() / summary_name);
    link_into_place(names);
    move_file(work_ / summary_name, path() / summary_name);

    for (const auto& [name, content] : staged_) ledger_.files[name] = {content};
    tidy(summary);
    working_ = false;
}

void ResultFolder::link_into_place(const std::vector<std::string>& names) const {
    for (const auto& name : names) {
        const fs::path from = path() / staging_prefix() / name;
        const fs::path to = path() / name;
        if (unlink(to.c_str()) != 0) create_folder(to.parent_path());
        // FAT and some network file systems have no links.
        if (link(from.c_str(), to.c_str()) == 0) continue;
        std::error_code error;
        fs::copy_file(from, work_ / "copy", fs::copy_options::overwrite_existing, error);
        check_written(to, error);
        move_file(work_ / "copy", to);
    }
}

/// Removes keyreel's files that `summary` does not name, and then the work folder.
void ResultFolder::tidy(const Json& summary) {
    const auto named = texts_in(summary);
    const Ledger before = ledger_;
    std::erase_if(ledger_.files, [&](const auto& entry) {
        const std::string& name = entry.first;
        if (name == summary_name || name == previous_summary_name || named.contains(name))
            return false;
        const fs::path file = path() / name;
        if (ledger_.owns(name) && !is_source(file) && unlink(file.c_str()) != 0) return false;
        if (file.parent_path() != path()) rmdir(file.parent_path().c_str());
        return true;
    });
    std::erase_if(ledger_.sections,
                  [&](const auto& section) { return !summary.contains(section.first); });
    for (auto& [name, digests] : ledger_.sections) {
        const std::string current = section_digest(summary, name);
        std::erase_if(digests, [&](const std::string& each) { return each != current; });
    }
    if (ledger_.owns(summary_name)) {
        ledger_.files[summary_name] = {file_digest(path() / summary_name)};
    }
    if (ledger_ != before) ledger_.save();

    remove_tree(work_);
}

}  // namespace keyreel::job
