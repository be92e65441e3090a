#include "methods/pixels.hpp"

#include <fmt/format.h>
#include <string>
#include <string_view>
#include <utility>

#include "keyreel/error.hpp"
#include "methods/onlooker.hpp"

namespace keyreel::methods {
namespace {

template <class Plane>
void add_pixel_columns(FeatureTable& table, const std::vector<Thumbnail>& pictures,
                       std::string_view name, Plane Thumbnail::* plane, std::size_t width) {
    for (std::size_t cell = 0; cell < std::tuple_size_v<Plane>; ++cell) {
        std::vector<float> values;
        values.reserve(pictures.size());
        for (const Thumbnail& picture : pictures) values.push_back((picture.*plane)[cell]);
        table.add(fmt::format("{}_{}_{}", name, cell / width, cell % width), std::move(values));
    }
}

}  // namespace

std::vector<float> pixels_of(const Thumbnail& picture) {
    std::vector<float> row;
    row.reserve(sizeof picture);
    row.insert(row.end(), picture.luma.begin(), picture.luma.end());
    row.insert(row.end(), picture.cb.begin(), picture.cb.end());
    row.insert(row.end(), picture.cr.begin(), picture.cr.end());
    return row;
}

Features measure_pixels(media::Video& video) {
    constexpr std::int64_t most_frames = 250'000;
    if (video.selection().size() > most_frames) {
        throw InputError(fmt::format(
            "{}: {} frames are too many for a table of pixels; take up to {} with --from and --to",
            video.source().path, video.selection().size(), most_frames));
    }
    std::vector<double> times;
    std::vector<Thumbnail> pictures;
    const auto see = [&](std::int64_t frame, const media::Glance& glance) {
        times.push_back(video.index().seconds(frame));
        pictures.push_back(glance.thumbnail);
    };
    const std::vector<std::int32_t> frames = media::every_frame(video.selection());
    show_to({frames, see}, video, "measuring", media::Quality::exact);
    if (times.empty()) {
        video.tolerate_damage();
        show_to({frames, see}, video, "measuring", media::Quality::exact);
    }

    FeatureTable table(std::move(times));
    add_pixel_columns(table, pictures, "y", &Thumbnail::luma, Thumbnail::width);
    add_pixel_columns(table, pictures, "cb", &Thumbnail::cb, Thumbnail::chroma_width);
    add_pixel_columns(table, pictures, "cr", &Thumbnail::cr, Thumbnail::chroma_width);
    Summary met = video.summary();
    return {std::move(table), {FeatureSet::pixels}, std::move(met.lost), std::move(met.warnings)};
}

}  // namespace keyreel::methods
