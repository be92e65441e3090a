#include "evaluate/feature_cache.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <glib.h>
#include <link.h>
#include <xxhash.h>

#include <span>
#include <vector>

#include "core/pending_file.hpp"
#include "keyreel/error.hpp"
#include "learn/safetensors.hpp"
#include "media/input.hpp"

namespace keyreel::evaluate {
namespace {

namespace fs = std::filesystem;
namespace safetensors = learn::safetensors;

using safetensors::numbers_at;

/// Carries `hash` on over the bytes of a vector, span or string.
XXH64_hash_t hash_on(XXH64_hash_t hash, const auto& items) {
    return XXH3_64bits_withSeed(items.data(), std::span(items).size_bytes(), hash);
}

/// Identifies the program or library that holds this code.
const std::string& this_build() {
    static const std::string hash = [] {
        Dl_info symbol{};
        link_map* holder = nullptr;
        dladdr1(&hash, &symbol, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
        return content_hash(*holder->l_name != '\0' ? holder->l_name : "/proc/self/exe", {});
    }();
    return hash;
}

/// Covers all that an entry holds, and the build.
std::string seal_of(const Features& features) {
    XXH64_hash_t rest = hash_on(0, features.table.times());
    for (const std::string& warning : features.warnings) rest = hash_on(rest, warning);
    return fmt::format("{} {} {:x} {}", this_build(), content_hash(features.table), rest,
                       features.options.reencode);
}

std::string warning_key(std::size_t number) { return fmt::format("warning {}", number); }

/// Throws for a file that `store` did not write.
Features read_entry(const fs::path& path, const safetensors::Header& header) {
    const std::string file = read_file(path);
    Features features{FeatureTable(numbers_at<double>(file, header.arrays.at("time")))};
    for (std::size_t column = 0; header.arrays.contains(std::to_string(column)); ++column) {
        const std::string key = std::to_string(column);
        features.table.add(header.metadata.at(key), numbers_at<float>(file, header.arrays.at(key)));
    }
    while (header.arrays.contains(warning_key(features.warnings.size()))) {
        const safetensors::Place& place = header.arrays.at(warning_key(features.warnings.size()));
        features.warnings.push_back(file.substr(place.offset, place.size));
    }
    features.options.reencode = header.metadata.at("reencode") == "true";
    return features;
}

}  // namespace

std::string content_hash(const fs::path& file, const std::stop_token& stop) {
    const media::Input input(file, {});
    std::vector<std::uint8_t> block(1 << 20);
    XXH64_hash_t hash = 0;
    for (std::int64_t offset = 0; offset < input.size(); offset += std::ssize(block)) {
        if (stop.stop_requested()) throw Cancelled();
        const std::int64_t length = input.read(offset, block);
        if (length < 0) input.fail(std::generic_category().message(static_cast<int>(-length)));
        hash = hash_on(hash, std::span(block).first(length));
    }
    return fmt::format("{:016x}", hash);
}

std::string content_hash(const FeatureTable& table) {
    XXH64_hash_t hash = 0;
    for (const FeatureTable::Column& column : table.columns()) {
        hash = hash_on(hash_on(hash, column.name), column.values);
    }
    return fmt::format("{:016x}", hash);
}

FeatureCache::FeatureCache(const fs::path& folder)
    : folder_(folder.empty() ? fs::path(g_get_user_cache_dir()) / "keyreel/features" : folder) {}

std::optional<Features> FeatureCache::find(const std::string& key) const {
    try {
        const auto header = safetensors::read_header(folder_ / key);
        if (!header) return std::nullopt;
        Features features = read_entry(folder_ / key, *header);
        if (header->metadata.at("seal") == seal_of(features)) return features;
    } catch (const std::exception&) {
        return std::nullopt;  // Whatever is wrong with an entry, measuring again replaces it.
    }
    return std::nullopt;
}

void FeatureCache::store(const std::string& key, const Features& features) const {
    safetensors::Metadata metadata{{"seal", seal_of(features)},
                                   {"reencode", fmt::to_string(features.options.reencode)}};
    std::vector<safetensors::Entry> arrays{safetensors::entry("time", features.table.times())};
    for (const FeatureTable::Column& column : features.table.columns()) {
        const std::string number = std::to_string(arrays.size() - 1);
        metadata[number] = column.name;
        arrays.push_back(safetensors::entry(number, column.values));
    }
    for (std::size_t number = 0; number < features.warnings.size(); ++number) {
        arrays.push_back({warning_key(number), "U8", features.warnings[number]});
    }
    save_file(folder_ / key, safetensors::serialize(metadata, arrays), true);
}

}  // namespace keyreel::evaluate
