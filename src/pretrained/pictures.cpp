#include "pretrained/pictures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace keyreel::pretrained {
namespace {

using Colour = std::array<float, Image::channels>;

constexpr Colour imagenet_means{0.485F * 255, 0.456F * 255, 0.406F * 255};
constexpr Colour imagenet_scales{1 / (0.229F * 255), 1 / (0.224F * 255), 1 / (0.225F * 255)};

/// The old rows or columns that make a new one.
struct Blend {
    int first = 0;
    std::vector<float> shares;
};

std::vector<Blend> triangle_blends(int old_size, std::size_t new_size) {
    const double step = static_cast<double>(old_size) / new_size;
    const double reach = std::max(step, 1.0);
    std::vector<Blend> blends(new_size);
    for (std::size_t place = 0; place < new_size; ++place) {
        auto& [first, shares] = blends[place];
        const double centre = (place + 0.5) * step - 0.5;
        first = std::max(0, static_cast<int>(std::floor(centre - reach)) + 1);
        float total = 0;
        for (int old = first; old < old_size && old < centre + reach; ++old) {
            total += shares.emplace_back(1 - std::abs(old - centre) / reach);
        }
        for (float& share : shares) share /= total;
    }
    return blends;
}

void blend_rows(const Image& picture, const Blend& blend, std::span<float> row) {
    std::ranges::fill(row, 0);
    for (int y = blend.first; const float share : blend.shares) {
        const std::uint8_t* bytes = picture.row(y++);
        for (std::size_t at = 0; at < row.size(); ++at) row[at] += share * bytes[at];
    }
}

Colour blend_pixels(std::span<const float> row, const Blend& blend) {
    Colour colour{};
    for (std::size_t at = blend.first * colour.size(); const float share : blend.shares) {
        for (float& channel : colour) channel += share * row[at++];
    }
    return colour;
}

}  // namespace

std::vector<std::span<const Image>> in_batches(std::span<const Image> pictures) {
    constexpr std::size_t batch_size = 5;
    std::vector<std::span<const Image>> batches;
    for (std::size_t first = 0; first < pictures.size(); first += batch_size) {
        batches.push_back(pictures.subspan(first, std::min(batch_size, pictures.size() - first)));
    }
    return batches;
}

neural::Maps network_input(std::span<const Image> pictures, std::size_t width, std::size_t height) {
    neural::Maps input{{pictures.size(), height, width, Image::channels}};
    input.values.resize(input.shape.size());
    auto next = input.values.begin();
    for (const Image& picture : pictures) {
        if (picture.pixels.empty()) throw std::logic_error("a network was given an empty picture");
        const std::vector<Blend> across = triangle_blends(picture.width, width);
        std::vector<float> row(picture.stride());
        for (const Blend& rows : triangle_blends(picture.height, height)) {
            blend_rows(picture, rows, row);
            for (const Blend& columns : across) {
                const Colour colour = blend_pixels(row, columns);
                for (std::size_t at = 0; at < colour.size(); ++at) {
                    *next++ = (colour[at] - imagenet_means[at]) * imagenet_scales[at];
                }
            }
        }
    }
    return input;
}

}  // namespace keyreel::pretrained
