#include "learn/bins.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "core/parallel_for.hpp"

namespace keyreel::learn {
namespace {

/// Columns that are fetched together, since they share a cache line.
constexpr std::size_t block_columns = 8;

struct Entry {
    std::uint32_t key;
    std::uint32_t row;
};

/// Orders as the values do.
std::uint32_t key_of(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);  // The sum is never minus zero.
    return bits ^ (0x8000'0000U | (0U - (bits >> 31)));
}

/// A radix sort, several times as fast as std::sort.
void sort_by_key(std::vector<Entry>& entries, std::vector<Entry>& scratch) {
    constexpr int digit_bits = 11;
    constexpr std::uint32_t digits = 1 << digit_bits;
    for (int shift = 0; shift < 32; shift += digit_bits) {
        std::array<std::uint32_t, digits> places{};
        for (const Entry entry : entries) ++places[(entry.key >> shift) % digits];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const Entry entry : entries) scratch[places[(entry.key >> shift) % digits]++] = entry;
        entries.swap(scratch);
    }
}

BinnedColumn bin_sorted(std::span<const Entry> entries, std::size_t bin_limit) {
    std::size_t values_left = 0;  // Distinct ones, above the current one.
    for (std::size_t at = 1; at < entries.size(); ++at) {
        values_left += entries[at].key != entries[at - 1].key;
    }
    BinnedColumn column{.bin_count = 1, .bins = std::vector<Bin>(entries.size())};
    std::size_t bin_start = 0;
    for (std::size_t at = 1; at < entries.size(); ++at) {
        if (entries[at].key != entries[at - 1].key) {
            const std::size_t bins_left = bin_limit - column.bin_count;
            const bool full = (at - bin_start) * bins_left >= entries.size() - at;
            if (full || values_left <= bins_left) {
                ++column.bin_count;
                bin_start = at;
            }
            --values_left;
        }
        column.bins[entries[at].row] = column.bin_count - 1;
    }
    return column;
}

}  // namespace

std::vector<BinnedColumn> bin_columns(const TrainingSet& set, std::size_t bin_limit, int threads,
                                      const std::function<void(double)>& progress) {
    std::vector<BinnedColumn> columns(set.columns);
    const auto bin_block = [&](std::size_t first, std::size_t end) {
        std::vector<Entry> scratch(set.size());
        std::vector block(end - first, scratch);
        for (std::uint32_t row = 0; row < set.size(); ++row) {
            const float* value = set.rows[row] + first;
            for (std::vector<Entry>& entries : block) entries[row] = {key_of(*value++), row};
        }
        for (std::vector<Entry>& entries : block) {
            sort_by_key(entries, scratch);
            columns[first++] = bin_sorted(entries, bin_limit);
        }
    };
    parallel_blocks(set.columns, block_columns, threads, bin_block, progress);
    return columns;
}

}  // namespace keyreel::learn
