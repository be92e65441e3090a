#include "learn/encoder_views.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "keyreel/autoencoder.hpp"
#include "learn/weights.hpp"

namespace keyreel::learn {
namespace {

/// Keeps the sigmoid of a dark or flat scene from saturating on what passes through it.
constexpr float least_view_deviation = 32;

/// Some of `pictures`, evenly spread: enough for their statistics.
std::vector<const Planes*> few_pictures_of(std::span<const Planes> pictures) {
    const std::size_t count = std::min<std::size_t>(pictures.size(), 63);
    std::vector<const Planes*> few(count);
    for (std::size_t index = 0; index < count; ++index) {
        few[index] = &pictures[index * pictures.size() / count];
    }
    return few;
}

Planes median_picture(std::span<const Planes> pictures) {
    const std::vector<const Planes*> few = few_pictures_of(pictures);
    std::vector<std::uint8_t> levels(few.size());
    const auto middle = levels.begin() + (std::ssize(levels) / 2);
    Planes median(pictures.front().size());
    for (std::size_t at = 0; at < median.size(); ++at) {
        std::ranges::transform(few, levels.begin(), [at](const Planes* one) { return (*one)[at]; });
        std::ranges::nth_element(levels, middle);
        median[at] = *middle;
    }
    return median;
}

/// The moving pictures' median has a ghost wherever people linger. The idle ones' has none, but
/// it may show another scene, or other light.
Planes background_picture(const EncoderPictures& pictures) {
    constexpr int alike_within = 16;
    Planes busy = median_picture(pictures.moving);
    if (pictures.idle.empty()) return busy;
    Planes empty = median_picture(pictures.idle);
    std::size_t alike = 0;
    for (std::size_t at = 0; at < busy.size(); ++at) {
        if (std::abs(busy[at] - empty[at]) <= alike_within) ++alike;
    }
    return 4 * alike >= 3 * busy.size() ? std::move(empty) : std::move(busy);
}

neural::AutoencoderShape stored_shape(const Weights& weights) {
    const auto& size = checked_array<std::int32_t>(weights, "size", 2);
    const auto [least, greatest] = std::ranges::minmax(size);
    if (least < min_encoder_side || greatest > max_encoder_side) {
        refuse_array("size", "holds a side that no autoencoder has");
    }
    return {size[0], size[1]};
}

}  // namespace

Views::Views(neural::AutoencoderShape shape, const EncoderPictures& pictures) : shape_(shape) {
    const std::vector<const Planes*> few = few_pictures_of(pictures.moving);
    const std::size_t pixels = shape.pixels();
    for (std::size_t plane = 0; plane < plane_count; ++plane) {
        std::int64_t sum = 0;
        std::int64_t squares = 0;
        for (const Planes* picture : few) {
            for (const int level : std::span(*picture).subspan(plane * pixels, pixels)) {
                sum += level;
                squares += level * level;
            }
        }
        const auto count = static_cast<double>(few.size() * pixels);
        mean_.push_back(sum / count);
        const double variance = (squares / count) - std::pow(sum / count, 2);
        deviation_.push_back(std::sqrt(std::max(variance, std::pow(least_view_deviation, 2))));
    }
    tabulate();
    for (const std::uint8_t level : background_picture(pictures)) {
        background_.push_back(squashed_[background_.size() / pixels][level]);
    }
}

Views::Views(const Weights& weights)
    : shape_(stored_shape(weights)),
      mean_(checked_array<float>(weights, "mean", plane_count)),
      deviation_(checked_array<float>(weights, "deviation", plane_count)),
      background_(checked_shares(weights, "background", plane_count * shape_.pixels())) {
    if (std::ranges::min(deviation_) <= 0) refuse_array("deviation", "is not above 0");
    tabulate();
}

void Views::store(Weights& weights) const {
    weights["size"] = std::vector{static_cast<std::int32_t>(shape_.width),
                                  static_cast<std::int32_t>(shape_.height)};
    weights["mean"] = mean_;
    weights["deviation"] = deviation_;
    weights["background"] = background_;
}

void Views::tabulate() {
    for (std::size_t plane = 0; plane < plane_count; ++plane) {
        for (std::size_t level = 0; level < squashed_[plane].size(); ++level) {
            squashed_[plane][level] =
                1 / (1 + std::exp((mean_[plane] - level) / deviation_[plane]));
        }
    }
}

void Views::append(const Planes& picture, std::size_t plane, std::vector<float>& batch) const {
    const std::size_t pixels = shape_.pixels();
    batch.resize(batch.size() + pixels);
    const std::uint8_t* level = &picture[plane * pixels];
    const float* background = &background_[plane * pixels];
    for (float& value : std::span(batch).last(pixels)) {
        value = squashed_[plane][*level++] - *background++;
    }
}

Planes Views::picture_of(std::span<const float> views) const {
    Planes picture(views.size());
    for (std::size_t at = 0; at < picture.size(); ++at) {
        const auto& table = squashed_[at / shape_.pixels()];
        const float value = views[at] + background_[at];
        const auto above = std::lower_bound(table.begin() + 1, table.end() - 1, value);
        picture[at] = above - table.begin() - (value - above[-1] < *above - value ? 1 : 0);
    }
    return picture;
}

}  // namespace keyreel::learn
