#include "pretrained/networks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "corpus.hpp"
#include "keyreel/error.hpp"
#include "media/video.hpp"
#include "pretrained/detector.hpp"
#include "scratch_folder.hpp"

namespace keyreel::pretrained {
namespace {

namespace safetensors = learn::safetensors;

template <class Fault>
std::string refusal_of(auto attempt) {
    try {
        attempt();
    } catch (const Fault& fault) {
        return fault.what();
    }
    return "no refusal";
}

TEST(WeightsFile, NamesWhatIsWrongWithIt) {
    const ScratchFolder folder;
    const std::filesystem::path file = folder.path() / "weights";
    const auto read = [&](std::string_view bytes, const std::string& name, std::size_t size) {
        std::filesystem::remove(file);
        create_file(file, bytes);
        const WeightsFile weights(file, "a/net");
        const std::span<const float> numbers = weights.array(name, {1, size});
        return std::vector(numbers.begin(), numbers.end());
    };
    const auto expect_refusal = [&](std::string_view bytes, const std::string& name,
                                    std::size_t size, const std::string& cause) {
        EXPECT_EQ(refusal_of<InputError>([&] { read(bytes, name, size); }),
                  file.string() + ": " + cause);
    };
    const std::vector<float> sound{1, 2, 3};
    const std::vector<float> broken{1, std::numeric_limits<float>::quiet_NaN()};
    const std::string bytes = safetensors::serialize(
        {}, std::array{safetensors::entry("sound", sound), safetensors::Entry{"byte", "U8", "x"},
                       safetensors::entry("askew", sound), safetensors::entry("broken", broken)});

    EXPECT_EQ(read(bytes, "sound", 3), sound);
    EXPECT_EQ(read(bytes, "askew", 3), sound);
    expect_refusal(bytes, "sound", 4, "not the weights of a/net: sound has another shape");
    expect_refusal(bytes, "absent", 3, "not the weights of a/net: it has no absent");
    expect_refusal(bytes, "byte", 1, "byte is U8, and must be F32");
    expect_refusal(bytes, "broken", 2, "damaged: broken is not all numbers");
    expect_refusal(bytes.substr(0, bytes.size() - 1), "sound", 3, "damaged: it is cut short");
    expect_refusal("<html>Not found</html>", "sound", 3, "not a safetensors file");
    expect_refusal("", "sound", 3, "not a safetensors file");
}

TEST(Embedder, RefusesAPrecisionThatTheDeviceLacks) {
    for (const auto& [precision, device] :
         {std::pair("int8", Device::cpu), std::pair("int16", Device::cuda)}) {
        setenv("KEYREEL_PRECISION", precision, 1);
        const RunOptions run{.device = device};
        EXPECT_EQ(refusal_of<OptionError>([&] { Embedder(Backbone::resnet18, run); }),
                  "KEYREEL_PRECISION must be float32, bfloat16 or, on the CPU, int16");
    }
    unsetenv("KEYREEL_PRECISION");
}

TEST(Detector, ShrinksLargePicturesAndEnlargesNone) {
    const auto size_for = [](int width, int height) {
        const neural::MapShape shape = detector_inputs(std::array{Image(width, height)})[0].shape;
        return std::pair<int, int>(shape.width, shape.height);
    };
    EXPECT_EQ(size_for(500, 281), std::pair(320, 180));
    EXPECT_EQ(size_for(281, 500), std::pair(180, 320));
    EXPECT_EQ(size_for(224, 100), std::pair(224, 100));
    EXPECT_EQ(size_for(2000, 1), std::pair(320, 1));
}

TEST(Detector, KeepsEachConfidentObjectOnce) {
    neural::Maps classes{{1, 1, 0, 92}};
    neural::Maps boxes{{1, 1, 0, 4}};
    const auto guess = [&](std::initializer_list<std::pair<int, float>> shares,
                           std::array<float, 4> box) {
        std::vector<float> logits(92, -30);
        for (const auto& [number, share] : shares) logits[number] = std::log(share);
        classes.values.insert(classes.values.end(), logits.begin(), logits.end());
        for (const float share : box) boxes.values.push_back(std::log(share / (1 - share)));
        boxes.shape.width = ++classes.shape.width;
    };
    enum : std::uint8_t { person = 1, car = 3, truck = 8, toothbrush = 90, nothing = 91 };
    guess({{car, 0.85F}, {nothing, 0.15F}}, {0.52F, 0.5F, 0.5F, 0.4F});  // Repeats the next.
    guess({{car, 0.5F}, {truck, 0.45F}, {nothing, 0.05F}}, {0.5F, 0.5F, 0.5F, 0.4F});
    guess({{person, 0.9F}, {nothing, 0.1F}}, {0.5F, 0.5F, 0.5F, 0.4F});
    guess({{person, 0.7F}, {nothing, 0.3F}}, {0.1F, 0.1F, 0.1F, 0.1F});
    guess({{toothbrush, 0.82F}, {nothing, 0.18F}}, {0.9F, 0.5F, 0.4F, 0.5F});  // Juts out.

    const std::vector<Detection> found = detections_in(classes, boxes).at(0);
    const std::vector<std::tuple<std::string_view, float, float>> expected{
        {"vehicle", 0.95F, 0.2F}, {"person", 0.9F, 0.2F}, {"indoor", 0.82F, 0.15F}};
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t at = 0; const auto& [kind, confidence, area] : expected) {
        EXPECT_EQ(object_kinds.at(found[at].kind), kind);
        EXPECT_NEAR(found[at].confidence, confidence, 1e-4);
        EXPECT_NEAR(found[at++].area, area, 1e-4);
    }
}

using DetectorOnFootage = CorpusTest;

TEST_F(DetectorOnFootage, FindsPeopleAndCars) {
    const RunOptions run{.threads = 1};
    const Detector detector(run);
    const auto people_and_vehicles = [&](const char* name, std::int32_t number) {
        media::Video video(corpus / "videos" / name, run);
        std::vector<Image> pictures;
        video.scan<Image>(
            {"looking", {{number}}},
            [](const media::FrameSource& next_frame, auto emit) {
                while (const auto frame = next_frame()) emit(media::make_still(*frame, 500), 0);
            },
            [&](Image&& picture) { pictures.push_back(std::move(picture)); });
        const std::vector<Detection> found = detector.detect(pictures).at(0);
        return std::pair<int, int>(std::ranges::count(found, 0U, &Detection::kind),
                                   std::ranges::count(found, 1U, &Detection::kind));
    };
    EXPECT_EQ(people_and_vehicles("fixed_people.mp4", 0), std::pair(0, 0));
    EXPECT_EQ(people_and_vehicles("fixed_people.mp4", 100), std::pair(1, 0));
    const auto [walkers, vehicles] = people_and_vehicles("motorway.mp4", 50);
    EXPECT_EQ(walkers, 0);
    EXPECT_GE(vehicles, 5);
}

}  // namespace
}  // namespace keyreel::pretrained
