#include "learn/encoder.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "core/module.hpp"
#include "core/pending_file.hpp"
#include "keyreel/error.hpp"
#include "learn/encoder_checkpoint.hpp"
#include "learn/encoder_fit.hpp"
#include "learn/encoder_start.hpp"
#include "neural/module.hpp"
#include "scratch_folder.hpp"

namespace keyreel::learn {
namespace {

using neural::AutoencoderShape;

/// The autoencoder in plain loops, on one plane.
struct PlainAutoencoder {
    AutoencoderShape shape;
    const neural::ParameterArrays& arrays;

    /// Convolution `level`, or its transpose, which runs the same connections backwards.
    [[nodiscard]] std::vector<float> convolve(const std::vector<float>& in, std::size_t level,
                                              bool transposed) const {
        const std::size_t layer = transposed ? 13 - level : level;
        const AutoencoderShape large = shape.at_level(level);
        const AutoencoderShape small = shape.at_level(level + 1);
        const std::int64_t depth = neural::autoencoder_channels[level];
        std::vector<float> out;
        for (const float bias : arrays[(2 * layer) + 1]) {
            out.insert(out.end(), (transposed ? large : small).pixels(), bias);
        }
        const std::vector<float>& kernels = arrays[2 * layer];
        for (std::int64_t tap = 0; tap < std::ssize(kernels); ++tap) {
            for (std::int64_t at = 0; at < small.pixels(); ++at) {
                const std::int64_t x = (2 * (at % small.width)) + (tap % 3) - 1;
                const std::int64_t y = (2 * (at / small.width)) + (tap / 3 % 3) - 1;
                if (x < 0 || y < 0 || x >= large.width || y >= large.height) continue;
                const std::int64_t before =
                    (((tap / 9 % depth * large.height) + y) * large.width) + x;
                const std::int64_t after = (tap / 9 / depth * small.pixels()) + at;
                out[transposed ? before : after] += kernels[tap] * in[transposed ? after : before];
            }
        }
        if (layer == 13) return out;
        for (float& value : out) value = std::max(value, 0.0F);
        return out;
    }

    [[nodiscard]] std::vector<float> dense(const std::vector<float>& in, std::size_t layer) const {
        std::vector<float> out = arrays[(2 * layer) + 1];
        for (std::size_t row = 0; row < out.size(); ++row) {
            out[row] +=
                std::inner_product(in.begin(), in.end(), &arrays[2 * layer][row * in.size()], 0.0F);
        }
        return out;
    }

    [[nodiscard]] std::vector<float> encode(std::vector<float> maps) const {
        for (std::size_t level = 0; level < 6; ++level) maps = convolve(maps, level, false);
        return dense(maps, 6);
    }

    [[nodiscard]] std::vector<float> decode(const std::vector<float>& code) const {
        std::vector<float> maps = dense(code, 7);
        for (std::size_t level = 6; level-- > 0;) maps = convolve(maps, level, true);
        return maps;
    }
};

const neural::Autoencoders& autoencoders() { return load_module<neural::Module>().autoencoders(); }

std::vector<float> noise_plane(std::size_t size, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> uniform(-0.3F, 0.5F);
    std::vector<float> values(size);
    std::ranges::generate(values, [&] { return uniform(random); });
    return values;
}

double widest_gap(std::span<const float> a, std::span<const float> b) {
    EXPECT_EQ(a.size(), b.size());
    double gap = 0;
    for (std::size_t at = 0; at < std::min(a.size(), b.size()); ++at) {
        gap = std::max<double>(gap, std::abs(a[at] - b[at]));
    }
    return gap;
}

TEST(Autoencoder, HasThePapersShape) {
    const std::vector<neural::Parameter> parameters = AutoencoderShape{320, 256}.parameters();
    EXPECT_EQ(parameters[2 * neural::code_layer].shape, (std::vector<std::int64_t>{1024, 2560}));
    EXPECT_EQ(parameters.size(), 2 * 14);
}

TEST(Autoencoder, ForwardPassLossAndAdamMatchPlainLoops) {
    const AutoencoderShape shape{67, 18};  // Sides are odd at some levels and even at others.
    neural::ParameterArrays arrays = starting_network(shape, 1);
    for (unsigned bias = 1; bias < arrays.size(); bias += 2) {
        arrays[bias] = noise_plane(arrays[bias].size(), bias);
    }
    arrays.back() = {0};
    const std::vector<float> plane = noise_plane(shape.pixels(), 0);
    const PlainAutoencoder plain{shape, arrays};
    const std::vector<float> code = plain.encode(plane);
    std::vector<float> error = plain.decode(code);
    const auto network = autoencoders().load(shape, arrays, Device::cpu);
    EXPECT_LT(widest_gap(network->encode(plane), code), 1e-4);
    EXPECT_LT(widest_gap(network->decode(code), error), 1e-4);

    std::ranges::transform(error, plane, error.begin(), std::minus());
    double absolute = 0;
    double gradients = 0;
    double slope = 0;  // Of the loss, against the output's bias.
    const auto [width, height] = shape;
    for (std::int64_t at = 0; at < shape.pixels(); ++at) {
        absolute += std::abs(error[at]) / shape.pixels();
        slope += std::copysign(1.0, error[at]) / shape.pixels();
        if (at % width > 0) gradients += std::abs(error[at] - error[at - 1]) / (width - 1) / height;
        if (at >= width)
            gradients += std::abs(error[at] - error[at - width]) / width / (height - 1);
    }
    neural::AdamState start{arrays, zero_network(shape), zero_network(shape)};
    start.momenta.back() = {0.2F};
    start.squares.back() = {0.3F};
    const auto trainer = autoencoders().train(shape, start, 2, Device::cpu);
    EXPECT_NEAR(trainer->differentiate(0, plane, 0.25, {}), 0.25 * absolute, 1e-5);
    EXPECT_NEAR(trainer->differentiate(1, plane, 0.75, {.gradient = 3}),
                0.75 * (absolute + (3 * gradients / 2)), 1e-5);

    trainer->update(arrays.size() - 1, 0.01, 4);
    const double momentum = ((0.9 * 0.2) + (0.1 * slope)) / (1 - std::pow(0.9, 5));
    const double square = ((0.99 * 0.3) + (0.01 * slope * slope)) / (1 - std::pow(0.99, 5));
    EXPECT_NEAR(trainer->state().weights.back()[0], -0.01 * momentum / std::sqrt(square), 1e-7);
}

TEST(Autoencoder, StartsAsAPyramidAtAnySize) {
    // The last has more values in its shrunk plane than the code has room for.
    for (const AutoencoderShape shape : {AutoencoderShape{70, 129}, {320, 256}}) {
        std::vector<float> waves;
        for (std::int64_t y = 0; y < shape.height; ++y) {
            for (std::int64_t x = 0; x < shape.width; ++x) {
                waves.push_back(0.3F * std::sin(x / 20.0F) * std::sin(y / 15.0F));
            }
        }
        const auto network = autoencoders().load(shape, starting_network(shape, 0), Device::cpu);
        const std::vector<float> rebuilt = network->decode(network->encode(waves));
        double lost = 0;
        double whole = 0;
        for (std::size_t at = 0; at < waves.size(); ++at) {
            lost += std::pow(rebuilt[at] - waves[at], 2);
            whole += std::pow(waves[at], 2);
        }
        EXPECT_LT(lost, 0.15 * whole) << shape.width;
    }
}

constexpr int yard_side = 48;

/// A noisy yard with a bright square of five pixels at (x, y), where that is inside.
Planes yard_with_square(int x, int y) {
    const std::vector<float> noise = noise_plane(plane_count * yard_side * yard_side, x + y + 100);
    Planes picture(noise.size());
    for (int at = 0; at < std::ssize(picture); ++at) {
        const int column = at % yard_side;
        const int row = at / yard_side % yard_side;
        const bool inside = x <= column && column < x + 5 && y <= row && row < y + 5;
        picture[at] = inside ? 230 : 60 + column + (8 * noise[at]);
    }
    return picture;
}

EncoderPictures square_crossing_yard() {
    EncoderPictures pictures;
    for (int x = 0; x < yard_side; x += 3) pictures.moving.push_back(yard_with_square(x, 14));
    return pictures;
}

TEST(Autoencoder, LearnsASmallObjectWhereItHasSeenNone) {
    const EncoderPictures pictures = square_crossing_yard();
    EncoderFit fit(pictures, {yard_side, yard_side, 90, 4}, Device::cpu, 1);
    const Planes unseen = yard_with_square(22, 23);
    const auto share_missed = [&] {
        const Planes rebuilt = Encoder(fit.weights(), Device::cpu).reconstruct(unseen);
        const Planes empty = yard_with_square(-9, -9);
        double missed = 0;
        double contrast = 0;
        for (std::size_t at = 0; at < unseen.size(); ++at) {
            if (unseen[at] != 230) continue;
            missed += std::abs(230 - rebuilt[at]);
            contrast += 230 - empty[at];
        }
        return missed / contrast;
    };
    const double at_first = share_missed();
    while (!fit.finished()) fit.step();
    EXPECT_LT(share_missed(), 0.9 * at_first);
}

TEST(Autoencoder, ResumesFromItsOwnCheckpointOnlyAndIgnoresTheThreads) {
    EncoderPictures pictures = square_crossing_yard();
    const EncoderRecipe recipe{yard_side, yard_side, 3, 17};
    const ScratchFolder folder;
    const std::filesystem::path file = folder.path() / "checkpoint";
    const EncoderCheckpoint checkpoint(file, pictures, recipe);
    EXPECT_FALSE(checkpoint.load(false));

    EncoderFit unbroken(pictures, recipe, Device::cpu, 1);
    unbroken.step();
    checkpoint.save(unbroken.state());
    EncoderFit resumed(pictures, recipe, Device::cpu, 3, checkpoint.load(false));
    EXPECT_EQ(resumed.steps_done(), 1);
    for (EncoderFit* fit : {&unbroken, &resumed}) {
        while (!fit->finished()) fit->step();
    }
    EXPECT_TRUE(resumed.weights() == unbroken.weights());

    ++pictures.moving.back().back();
    const EncoderCheckpoint other(file, pictures, recipe);
    EXPECT_THROW((void)other.load(false), OutputError);
    EXPECT_FALSE(other.load(true));
    std::string bytes = read_file(file);
    bytes[bytes.size() / 2] ^= 1;
    for (const std::size_t kept : {bytes.size(), bytes.size() / 3, std::size_t{20}}) {
        save_file(file, bytes.substr(0, kept), true);
        EXPECT_THROW((void)checkpoint.load(false), OutputError) << kept;
    }
}

TEST(Autoencoder, StopsOnlyOnceTheLossIsStable) {
    std::vector<float> losses(5000);
    const auto fall_until = [&](int last) {
        for (int step = 0; step < 5000; ++step) losses[step] = 1.0F / (100 + std::min(step, last));
    };
    fall_until(5000);
    EXPECT_EQ(EncoderSchedule(5000, losses).steps(), 5000);
    fall_until(2000);
    EXPECT_EQ(EncoderSchedule(5000, std::span(losses).first(2999)).steps(), 5000);
    const EncoderSchedule stable(5000, std::span(losses).first(3000));
    EXPECT_EQ(stable.steps(), 4000);
    EXPECT_DOUBLE_EQ(stable.rate(3000), 0.001);
    EXPECT_DOUBLE_EQ(stable.rate(3500), 0.0005);
}

TEST(Autoencoder, ViewsGiveThePictureBack) {
    const EncoderPictures pictures = square_crossing_yard();
    const Views views({yard_side, yard_side}, pictures);
    std::vector<float> batch;
    for (std::size_t plane = 0; plane < plane_count; ++plane)
        views.append(pictures.moving[3], plane, batch);
    EXPECT_TRUE(views.picture_of(batch) == pictures.moving[3]);
}

TEST(Autoencoder, TakesTheBackgroundFromIdlePicturesOfTheSameScene) {
    const Planes lingering = yard_with_square(9, 9);
    const Planes empty = yard_with_square(-9, -9);
    const auto background_with = [&](const Planes& idle) {
        const Views views({yard_side, yard_side}, {.moving = {lingering}, .idle = {idle}});
        return views.picture_of(std::vector<float>(idle.size()));
    };
    EXPECT_TRUE(background_with(empty) == empty);
    EXPECT_TRUE(background_with(Planes(empty.size())) == lingering);
}

TEST(Autoencoder, RefusesDamagedWeights) {
    const AutoencoderShape shape{16, 17};
    const Planes black(plane_count * shape.pixels());
    Weights weights = encoder_weights(Views(shape, {.moving = {black}}), zero_network(shape));
    EXPECT_NO_THROW(check_encoder(weights));
    const auto refuses = [&](const std::string& name, Array array) {
        std::swap(weights.at(name), array);
        EXPECT_THROW(check_encoder(weights), InputError) << name;
        std::swap(weights.at(name), array);
    };
    for (const auto& [name, array] : weights) refuses(name, std::vector<float>(5));
    for (const std::int32_t side : {-1, 0, 17, 1 << 30}) refuses("size", std::vector{side, side});
    refuses("deviation", std::vector<float>{1, 0, 1});
    refuses("deconv6.bias", std::vector{std::numeric_limits<float>::quiet_NaN()});

    weights["code.bias"] = std::vector<float>(neural::code_length, 1e30F);
    EXPECT_THROW((void)Encoder(weights, Device::cpu).encode({&black, 1}), InputError);
}

}  // namespace
}  // namespace keyreel::learn
