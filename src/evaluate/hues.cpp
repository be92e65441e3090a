#include "evaluate/hues.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/files.hpp"
#include "keyreel/error.hpp"
#include "output/image_file.hpp"

namespace keyreel::evaluate {
namespace {

constexpr int bins = std::tuple_size_v<Hues>;

int hue_bin(int red, int green, int blue) {
    const int most = std::max({red, green, blue});
    const int spread = most - std::min({red, green, blue});
    if (spread == 0) return 0;
    const int circle = 6 * spread;
    int hue = (4 * spread) + red - green;
    if (most == green) hue = (2 * spread) + blue - red;
    if (most == red) hue = green - blue + (green < blue ? circle : 0);
    return hue * bins / circle;
}

bool are_alike(const Hues& a, const Hues& b) {
    float distance = 0;
    for (int bin = 0; bin < bins; ++bin) distance += std::abs(a[bin] - b[bin]);
    return distance < 0.5F;
}

}  // namespace

Hues hues_of(const Image& picture) {
    std::array<int, bins> counts{};
    const std::vector<std::uint8_t>& bytes = picture.pixels;
    for (std::size_t i = 0; i < bytes.size(); i += Image::channels) {
        ++counts[hue_bin(bytes[i], bytes[i + 1], bytes[i + 2])];
    }
    const auto pixels = static_cast<float>(picture.width * picture.height);
    Hues hues;
    std::ranges::transform(counts, hues.begin(),
                           [&](int count) { return static_cast<float>(count) / pixels; });
    return hues;
}

Hues read_hues(const std::filesystem::path& file) {
    try {
        return hues_of(output::decode_jpeg(read_file(file)));
    } catch (const OutputError& error) {
        throw InputError(file.string() + ": " + error.what());
    }
}

std::size_t count_matches(std::span<const Hues> wanted, std::span<const Hues> offered) {
    std::vector<bool> taken(offered.size());
    std::size_t matches = 0;
    for (const Hues& picture : wanted) {
        for (std::size_t i = 0; i < offered.size(); ++i) {
            if (taken[i] || !are_alike(picture, offered[i])) continue;
            taken[i] = true;
            ++matches;
            break;
        }
    }
    return matches;
}

}  // namespace keyreel::evaluate
