#include "keyreel/feature_file.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <bit>

#include "arrays/arrays.hpp"
#include "core/matrix.hpp"
#include "core/module.hpp"
#include "core/pending_file.hpp"
#include "keyreel/error.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace {

namespace fs = std::filesystem;

/// Writes what `add_row(buffer, row)` appends for each row, a block at a time.
void write_rows(const PendingFile& file, std::size_t rows, const auto& add_row) {
    constexpr std::size_t block_bytes = 1 << 18;
    fmt::memory_buffer block;
    for (std::size_t row = 0; row < rows; ++row) {
        add_row(block, row);
        if (block.size() < block_bytes && row + 1 < rows) continue;
        file.write({block.data(), block.size()});
        block.clear();
    }
}

void write_csv(const FeatureTable& table, const PendingFile& file) {
    std::string header = "time";
    for (const FeatureTable::Column& column : table.columns()) {
        const std::string quoted = output::csv_text(column.name);
        const bool is_plain =
            quoted == '"' + column.name + '"' && quoted.find(',') == std::string::npos;
        header += ',' + (is_plain ? column.name : quoted);
    }
    file.write(header + '\n');
    write_rows(file, table.rows(), [&](fmt::memory_buffer& text, std::size_t row) {
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), table.times()[row]);
        for (const FeatureTable::Column& column : table.columns()) {
            fmt::format_to(fmt::appender(text), FMT_COMPILE(",{}"), column.values[row]);
        }
        text.push_back('\n');
    });
}

void write_npy(const FeatureTable& table, const PendingFile& file) {
    // Version 1.0, and the 118 bytes of description that make the header 128 long.
    using namespace std::string_view_literals;
    file.write("\x93NUMPY\x01\x00\x76\x00"sv);
    const std::string description =
        fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', table.rows(),
                    table.columns().size() + 1);
    file.write(fmt::format("{:<117}\n", description));
    write_rows(file, table.rows(), [&](fmt::memory_buffer& bytes, std::size_t row) {
        const auto add = [&](double value) {
            bytes.append(std::bit_cast<std::array<char, sizeof value>>(value));
        };
        add(table.times()[row]);
        for (const FeatureTable::Column& column : table.columns()) add(column.values[row]);
    });
}

void write_hdf5(const FeatureTable& table, const PendingFile& file) {
    std::vector<const char*> names;
    for (const FeatureTable::Column& column : table.columns()) names.push_back(column.name.c_str());
    file.write(load_module<arrays::Library>().hdf5_image(to_matrix(table), table.times(), names));
}

auto writer_for(const fs::path& file) {
    const std::string extension = output::lower_case(file.extension());
    if (extension == ".csv") return write_csv;
    if (extension == ".npy") return write_npy;
    if (extension == ".h5") return write_hdf5;
    throw OptionError(file.string() + ": the name of a feature file ends in .csv, .npy or .h5");
}

}  // namespace

void check_feature_file(const fs::path& file, bool overwrite) {
    (void)writer_for(file);
    check_destination(file, overwrite);
}

void write_features(const FeatureTable& table, const fs::path& file, bool overwrite) {
    const auto write = writer_for(file);
    PendingFile pending(file, overwrite);
    write(table, pending);
    pending.finish();
}

}  // namespace keyreel
