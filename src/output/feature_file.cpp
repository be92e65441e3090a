#include "keyreel/feature_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <bit>
#include <random>

#include "arrays/arrays.hpp"
#include "core/files.hpp"
#include "core/matrix.hpp"
#include "core/module.hpp"
#include "keyreel/error.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace {

namespace fs = std::filesystem;

/// Grows under a hidden name beside its destination, and is removed unless it is finished.
class PendingFile {
public:
    explicit PendingFile(const fs::path& destination)
        : destination_(destination),
          path_(destination.parent_path() /
                fmt::format(".keyreel-{:08x}.part", std::random_device()())),
          file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
        check(static_cast<bool>(file_));
    }
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() { unlink(path_.c_str()); }

    void write(std::string_view bytes) const { check(write_all(file_, bytes)); }

    /// Writes what `add_row(buffer, row)` appends for each row, a block at a time.
    void write_rows(std::size_t rows, const auto& add_row) const {
        constexpr std::size_t block_bytes = 1 << 18;
        fmt::memory_buffer block;
        for (std::size_t row = 0; row < rows; ++row) {
            add_row(block, row);
            if (block.size() < block_bytes && row + 1 < rows) continue;
            write({block.data(), block.size()});
            block.clear();
        }
    }

    void finish() {
        check(close(file_.release()) == 0);
        move_file(path_, destination_);
    }

private:
    void check(bool succeeded) const {
        if (!succeeded) check_written(destination_, last_error());
    }

    fs::path destination_;
    fs::path path_;
    Descriptor file_;
};

void write_csv(const FeatureTable& table, const PendingFile& file) {
    std::string header = "time";
    for (const FeatureTable::Column& column : table.columns()) {
        const std::string quoted = output::csv_text(column.name);
        const bool is_plain =
            quoted == '"' + column.name + '"' && quoted.find(',') == std::string::npos;
        header += ',' + (is_plain ? column.name : quoted);
    }
    file.write(header + '\n');
    file.write_rows(table.rows(), [&](fmt::memory_buffer& text, std::size_t row) {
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
    file.write_rows(table.rows(), [&](fmt::memory_buffer& bytes, std::size_t row) {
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
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) {
        check_written(file, std::make_error_code(std::errc::is_a_directory));
    }
    if (!overwrite && fs::exists(fs::symlink_status(file, ignored))) {
        throw OutputError(file.string() + ": already exists; --overwrite replaces it");
    }
    fs::path folder = fs::absolute(file, ignored).parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, ignored))
        folder = folder.parent_path();
    if (access((folder / ".").c_str(), W_OK) != 0) check_written(file, last_error());
}

void write_features(const FeatureTable& table, const fs::path& file, bool overwrite) {
    check_feature_file(file, overwrite);
    if (file.has_parent_path()) create_folder(file.parent_path());
    PendingFile pending(file);
    writer_for(file)(table, pending);
    check_feature_file(file, overwrite);  // Another run may have been quicker.
    pending.finish();
}

}  // namespace keyreel
