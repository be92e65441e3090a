#include "job/ledger.hpp"

#include <xxhash.h>

#include <algorithm>
#include <format>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "output/json.hpp"
#include "output/text.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;

fs::path ledger_file(const fs::path& folder) { return folder / private_folder / "ledger.json"; }

bool stays_inside(const fs::path& name) {
    return name.is_relative() && std::ranges::find(name, fs::path("..")) == name.end();
}

}  // namespace

std::string digest(std::string_view bytes) {
    return std::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

Ledger::Ledger(fs::path folder_path) : folder(std::move(folder_path)) {
    try {
        // Not output::Json, whose search for a key is linear.
        const auto json = nlohmann::json::parse(output::read_json_text(ledger_file(folder)));
        source = output::percent_decode(json.at("source"));
        json.at("fingerprint").get_to(fingerprint);
        json.at("sections").get_to(sections);
        json.at("files").get_to(files);
    } catch (const InputError&) {
        files.clear();
    } catch (const nlohmann::json::exception&) {
        files.clear();
    }
    std::erase_if(files, [](const auto& file) { return !stays_inside(file.first); });
}

void Ledger::save() const {
    const nlohmann::json json{{"source", output::percent_encode(source)},
                              {"fingerprint", fingerprint},
                              {"sections", sections},
                              {"files", files}};
    replace_file(ledger_file(folder), json.dump(), folder / private_folder / "ledger.part");
}

bool Ledger::owns(const std::string& name) const {
    const auto file = files.find(name);
    std::error_code ignored;
    if (file == files.end() || !fs::is_regular_file(fs::symlink_status(folder / name, ignored)))
        return false;
    try {
        return file->second.contains(digest(read_file(folder / name)));
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace keyreel::job
