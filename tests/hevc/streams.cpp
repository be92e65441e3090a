#include "hevc/streams.hpp"

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "scratch_folder.hpp"

namespace keyreel::hevc {

std::vector<Picture> read_pictures(const Stream& stream, const ReaderOptions& options,
                                   const Buffer& extradata) {
    std::vector<Picture> pictures;
    Reader reader(extradata, options, [&](const Picture& picture) {
        return [&pictures, picture] { pictures.push_back(picture); };
    });
    for (std::int64_t tag = 0; const Buffer& unit : stream) reader.push(unit, tag++);
    reader.finish();
    return pictures;
}

void expect_whole(const Picture& picture) {
    SCOPED_TRACE("access unit " + std::to_string(picture.tag));
    EXPECT_FALSE(picture.damaged);
    EXPECT_FALSE(picture.lacks_reference);
    EXPECT_FALSE(picture.motion_in_doubt);
    std::int64_t area = 0;
    std::int64_t bits = 0;
    for (const Ctu& ctu : picture.ctus) {
        area += ctu.area;
        bits += std::int64_t{ctu.mvd_bits} + ctu.other_bits;
    }
    EXPECT_EQ(area, picture.width * picture.height);
    EXPECT_EQ(bits, picture.slice_data_bits);
}

bool same_content(const Picture& one, const Picture& other) {
    return one.ctus == other.ctus && one.motion == other.motion;
}

Buffer run_ffmpeg(const std::filesystem::path& input, const std::string& output_options) {
    const ScratchFolder folder;
    const std::filesystem::path output = folder.path() / "output";
    std::vector<std::string> words{"ffmpeg",  "-nostdin", "-v", "error", "-xerror", "-err_detect",
                                   "explode", "-threads", "1",  "-i",    input};
    std::istringstream options(output_options);
    words.insert(words.end(), std::istream_iterator<std::string>(options), {});
    words.push_back(output);
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();

    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, "ffmpeg", nullptr, nullptr, arguments.data(), environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        throw std::runtime_error("ffmpeg failed on " + input.string());
    }
    std::ifstream file(output, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

Buffer decode_luma(const Stream& stream) {
    const ScratchFolder folder;
    const std::filesystem::path input = folder.path() / "input.hevc";
    const Buffer bytes = joined(stream);
    std::ofstream(input, std::ios::binary) << std::string(bytes.begin(), bytes.end());
    return run_ffmpeg(input, "-vf extractplanes=y -fps_mode passthrough -f rawvideo");
}

}  // namespace keyreel::hevc
