#include "core/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "keyreel/error.hpp"

namespace keyreel {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

std::error_code last_error() { return {errno, std::generic_category()}; }

void check_written(const fs::path& path, std::error_code error) {
    if (error) throw OutputError(path.string() + ": " + error.message());
}

bool write_all(const Descriptor& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(file.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(count);
    }
    return true;
}

std::string read_file(const fs::path& path, std::size_t limit) {
    const auto fail = [&] {
        const auto cause = last_error();
        throw InputError(path.string() + ": " + cause.message());
    };
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) fail();
    std::string bytes;
    std::array<char, 65'536> block;
    while (bytes.size() < limit) {
        const ssize_t count =
            read(file.get(), block.data(), std::min(block.size(), limit - bytes.size()));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail();
        if (count > 0) bytes.append(block.data(), count);
    }
    return bytes;
}

void create_file(const fs::path& path, std::string_view bytes) {
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file) check_written(path, last_error());
    // A network file system may report a full disk only on closing.
    if (write_all(file, bytes) && close(file.release()) == 0) return;
    const auto cause = last_error();
    unlink(path.c_str());
    check_written(path, cause);
}

void create_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    check_written(path, error);
}

void move_file(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    check_written(to, error);
}

void replace_file(const fs::path& path, std::string_view bytes, const fs::path& scratch) {
    unlink(scratch.c_str());
    create_file(scratch, bytes);
    move_file(scratch, path);
}

}  // namespace keyreel
