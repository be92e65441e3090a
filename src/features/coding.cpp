#include "features/coding.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

#include "features/statistics.hpp"

namespace keyreel::features {
namespace {

constexpr auto syntax_names = std::to_array<std::string_view>(
    {"parts", "mvd_bits", "other_bits", "intra_share", "skip_share", "depth0_parts", "depth1_parts",
     "depth2_parts", "depth3_parts"});
constexpr auto error_names =
    std::to_array<std::string_view>({"row_sad", "column_sad", "sad_ratio", "distortion"});

/// Speeds, in thousandths of the picture's side a frame, at which a histogram's next bin begins.
/// They hold in both directions, around one bin for what is slower than all.
constexpr std::array speed_edges{0.5F, 1.0F, 2.0F, 4.0F, 8.0F, 16.0F, 32.0F, 64.0F};
constexpr int bins_each_way = speed_edges.size();
constexpr int speed_bins = (2 * bins_each_way) + 1;

/// Fills a row from left to right.
class RowWriter {
public:
    void add(double value) { row_.at(filled_++) = static_cast<float>(value); }
    [[nodiscard]] const CodingRow& row() const { return row_; }

private:
    CodingRow row_{};
    std::size_t filled_ = 0;
};

/// Some measures of each CTU.
template <std::size_t count>
class CtuMeasures {
public:
    void add(const std::array<float, count>& measures) {
        for (std::size_t i = 0; i < count; ++i) values_[i].push_back(measures[i]);
    }

    /// All the means, then all the deviations.
    void write_to(RowWriter& writer) const {
        std::array<Moments, count> all;
        std::ranges::transform(values_, all.begin(), moments_of);
        for (const Moments moments : all) writer.add(moments.mean);
        for (const Moments moments : all) writer.add(moments.deviation);
    }

private:
    std::array<std::vector<float>, count> values_;
};

/// Movement along one axis of the picture as it is shown.
class Movement {
public:
    void add(float speed, int area) {
        int steps = 0;
        for (const float edge : speed_edges) steps += std::abs(speed) >= edge ? 1 : 0;
        areas_[bins_each_way + (speed < 0 ? -steps : steps)] += area;
        area_ += area;
        sum_ += double{speed} * area;
        squares_ += double{speed} * speed * area;
    }

    [[nodiscard]] double variance() const {
        if (area_ == 0) return 0;
        const double mean = sum_ / area_;
        return std::max((squares_ / area_) - (mean * mean), 0.0);
    }

    void write_histogram(RowWriter& writer, double picture_area) const {
        for (const std::int64_t area : areas_) writer.add(static_cast<double>(area) / picture_area);
    }

private:
    std::array<std::int64_t, speed_bins> areas_{};
    double area_ = 0;
    double sum_ = 0;
    double squares_ = 0;
};

std::array<float, syntax_names.size()> syntax_of(const hevc::Ctu& ctu) {
    const auto real = [](auto count) { return static_cast<float>(count); };
    const float parts = real(ctu.parts());
    return {parts,
            real(ctu.mvd_bits),
            real(ctu.other_bits),
            real(ctu.intra_parts) / parts,
            real(ctu.skipped_parts) / parts,
            real(ctu.parts_at_depth[0]),
            real(ctu.parts_at_depth[1]),
            real(ctu.parts_at_depth[2]),
            real(ctu.parts_at_depth[3])};
}

std::array<float, error_names.size()> errors_of(const hevc::Ctu& ctu, float distortion, Turn turn) {
    const float rows = turn.swap_axes ? ctu.column_sad : ctu.row_sad;
    const float columns = turn.swap_axes ? ctu.row_sad : ctu.column_sad;
    // One level for each sample of a side keeps the ratio near 1 where there is hardly any error.
    const float slack = std::sqrt(static_cast<float>(ctu.area));
    return {rows, columns, (rows + slack) / (columns + slack), distortion};
}

/// The features of the motion vectors. `area` is that of the CTUs that were read.
void write_motion(RowWriter& writer, const hevc::Picture& picture, const CodingContext& context,
                  double area) {
    // From quarter samples to thousandths. A vector points to where its block came from.
    const float scale = -250.0F * static_cast<float>(context.order_counts_per_frame);
    const Turn turn = context.turn;
    Movement across;
    Movement down;
    for (const hevc::Motion& motion : picture.motion) {
        const auto speed = [&](int vector, int side) {
            return scale * static_cast<float>(vector) / static_cast<float>(side * motion.distance);
        };
        float x = speed(motion.vector.x, picture.width);
        float y = speed(motion.vector.y, picture.height);
        if (turn.swap_axes) std::swap(x, y);
        across.add(turn.flip_x ? -x : x, motion.area);
        down.add(turn.flip_y ? -y : y, motion.area);
    }
    writer.add(across.variance() + down.variance());
    across.write_histogram(writer, area);
    down.write_histogram(writer, area);
}

}  // namespace

std::vector<std::string> coding_feature_names() {
    std::vector<std::string> names;
    const auto add_moments = [&](std::span<const std::string_view> measures) {
        for (const std::string_view moment : {"mean", "std"}) {
            for (const auto measure : measures)
                names.push_back(fmt::format("{}_{}", measure, moment));
        }
    };
    const auto add_bins = [&](std::string_view axis, std::string_view back,
                              std::string_view forth) {
        for (int bin = -bins_each_way; bin <= bins_each_way; ++bin) {
            names.push_back(
                bin == 0 ? fmt::format("motion_{}_none", axis)
                         : fmt::format("motion_{}_{}", bin < 0 ? back : forth, std::abs(bin)));
        }
    };
    add_moments(syntax_names);
    names.insert(names.end(), {"max_depth", "log_mvd_deeper", "log_mvd_depth0"});
    add_moments(error_names);
    names.emplace_back("motion_variance");
    add_bins("x", "left", "right");
    add_bins("y", "up", "down");
    return names;
}

CodingRow describe_coding(const hevc::Picture& picture, const CodingContext& context) {
    CtuMeasures<syntax_names.size()> syntax;
    CtuMeasures<error_names.size()> errors;
    double area = 0;
    int max_depth = 0;
    double mvd_deeper = 0;
    double mvd_at_depth_0 = 0;
    for (std::size_t i = 0; i < picture.ctus.size(); ++i) {
        const hevc::Ctu& ctu = picture.ctus[i];
        if (ctu.area == 0) continue;
        syntax.add(syntax_of(ctu));
        const float distortion = context.errors.empty() ? ctu.quantiser_noise : context.errors[i];
        errors.add(errors_of(ctu, distortion, context.turn));
        area += ctu.area;
        for (int depth = max_depth + 1; depth < std::ssize(ctu.parts_at_depth); ++depth) {
            if (ctu.parts_at_depth[depth] > 0) max_depth = depth;
        }
        mvd_deeper += ctu.mvd_deeper;
        mvd_at_depth_0 += ctu.mvd_at_depth_0;
    }
    if (area == 0) return {};

    RowWriter writer;
    syntax.write_to(writer);
    writer.add(max_depth);
    writer.add(std::log2(1 + mvd_deeper));
    writer.add(std::log2(1 + mvd_at_depth_0));
    errors.write_to(writer);
    write_motion(writer, picture, context, area);
    return writer.row();
}

CodingTable::CodingTable(const VideoIndex& index, FrameRange frames)
    : index_(index), frames_(frames) {
    for (std::vector<float>& column : columns_) column.resize(frames.size());
}

void CodingTable::set(std::int64_t frame, const CodingRow& row) {
    if (!frames_.contains(frame)) return;
    for (std::size_t i = 0; i < row.size(); ++i) columns_[i][frame - frames_.first] = row[i];
}

void CodingTable::bridge_gaps(std::span<const TimeRange> lost) {
    const std::vector<float>& parts = columns_.front();
    const auto is_set = [](float count) { return count > 0; };
    std::size_t source = std::ranges::find_if(parts, is_set) - parts.begin();
    if (source == parts.size()) return;
    for (std::size_t row = 0; row < parts.size(); ++row) {
        if (is_set(parts[row])) source = row;
        if (source == row) continue;
        const Time time = index_.time(frames_.first + static_cast<std::int64_t>(row));
        const auto range = std::ranges::upper_bound(lost, time, {}, &TimeRange::end);
        if (range != lost.end() && range->start <= time) continue;
        for (std::vector<float>& column : columns_) column[row] = column[source];
    }
}

FeatureTable CodingTable::finish() && {
    std::vector<double> times;
    times.reserve(frames_.size());
    for (std::int64_t frame = frames_.first; frame < frames_.end; ++frame) {
        times.push_back(index_.seconds(frame));
    }
    FeatureTable table(std::move(times));
    for (std::size_t i = 0; std::string& name : coding_feature_names()) {
        table.add(std::move(name), std::move(columns_[i++]));
    }
    return table;
}

}  // namespace keyreel::features
