#include "folders/ledger.hpp"

#include <xxhash.h>

#include <fmt/format.h>
#include <algorithm>
#include <fstream>
#include <memory>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "output/json.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace {

namespace fs = std::filesystem;

fs::path ledger_file(const fs::path& folder) { return folder / private_folder / "ledger.json"; }

std::string as_hex(XXH64_hash_t hash) { return fmt::format("{:016x}", hash); }

bool stays_inside(const fs::path& name) {
    return name.is_relative() && std::ranges::find(name, fs::path("..")) == name.end();
}

}  // namespace

std::string digest(std::string_view bytes) {
    return as_hex(XXH3_64bits(bytes.data(), bytes.size()));
}

std::string file_digest(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                         XXH3_freeState);
    if (XXH3_64bits_reset(state.get()) != XXH_OK) throw std::bad_alloc();
    for (std::string block(1 << 16, '\0'); stream;) {
        stream.read(block.data(), std::ssize(block));
        XXH3_64bits_update(state.get(), block.data(), stream.gcount());
    }
    if (!stream.eof()) {
        const auto cause = last_error();
        throw InputError(file.string() + ": " + cause.message());
    }
    return as_hex(XXH3_64bits_digest(state.get()));
}

Ledger::Ledger(fs::path folder_path) : folder(std::move(folder_path)) {
    try {
        // Not output::Json, whose search for a key is linear.
        const auto json = nlohmann::json::parse(output::read_json_text(ledger_file(folder)));
        for (const auto& part : json.at("source")) source.push_back(output::percent_decode(part));
        edited_from = {output::percent_decode(json.at("edited_from")), json.at("edited_digest")};
        json.at("exports").get_to(exports);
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
    std::vector<std::string> parts(source.size());
    std::ranges::transform(source, parts.begin(), output::percent_encode);
    const nlohmann::json json{{"source", parts},
                              {"edited_from", output::percent_encode(edited_from.address)},
                              {"edited_digest", edited_from.digest},
                              {"exports", exports},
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
        return file->second.contains(file_digest(folder / name));
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace keyreel
