#include "output/demo_film.hpp"

#include <cairo.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <numbers>

namespace keyreel::output::demo_film {
namespace {

using Rgb = std::uint32_t;  ///< 0xRRGGBB.

struct Point {
    double x;
    double y;
};

/// A fixed, random-looking number from 0 to 1 for each `index` and `salt`.
double scatter(int index, int salt) {
    std::uint32_t bits = (index * 0x9E3779B1U) + (salt * 0x85EBCA6BU);
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    return ((bits ^ (bits >> 13)) % 1000) / 1000.0;
}

/// Flat shapes in pixels, from the top left.
class Canvas {
public:
    void sky(Rgb top, Rgb horizon, double horizon_y) {
        for (int y = 0; y < height; ++y) {
            const double share = std::min(1.0, y / horizon_y);
            const auto mixed = [&](int c) {
                return std::lerp(part(top, c), part(horizon, c), share);
            };
            cairo_set_source_rgb(pen(), mixed(0), mixed(1), mixed(2));
            cairo_rectangle(pen(), 0, y, width, 1);
            cairo_fill(pen());
        }
    }

    void box(Point corner, double across, double down, Rgb colour, double opacity = 1) {
        cairo_rectangle(pen(), corner.x, corner.y, across, down);
        fill(colour, opacity);
    }

    void oval(Point centre, double across, double down, Rgb colour, double opacity = 1) {
        cairo_save(pen());
        cairo_translate(pen(), centre.x, centre.y);
        cairo_scale(pen(), across, down);
        cairo_arc(pen(), 0, 0, 1, 0, 2 * std::numbers::pi);
        cairo_restore(pen());
        fill(colour, opacity);
    }

    void polygon(Point origin, double scale, std::initializer_list<Point> corners, Rgb colour) {
        for (const Point corner : corners) {
            cairo_line_to(pen(), origin.x + (scale * corner.x), origin.y + (scale * corner.y));
        }
        fill(colour, 1);
    }

    /// Fills everything below the line `level(x)`.
    void land(const auto& level, Rgb colour) {
        cairo_move_to(pen(), 0, height);
        for (int x = 0; x <= width; x += 2) cairo_line_to(pen(), x, level(x));
        cairo_line_to(pen(), width, height);
        fill(colour, 1);
    }

    /// Mixes this picture into `image`, which it covers at a `share` of 1.
    void mix_into(Image& image, double share) const {
        cairo_surface_flush(surface_.get());
        const auto* in = reinterpret_cast<const Rgb*>(cairo_image_surface_get_data(surface_.get()));
        const int weight = static_cast<int>(share * 256);
        for (auto out = image.pixels.begin(); out != image.pixels.end(); ++in) {
            for (int c = 0; c < Image::channels; ++c, ++out) {
                *out = ((byte(*in, c) * weight) + (*out * (256 - weight))) / 256;
            }
        }
    }

private:
    static int byte(Rgb colour, int channel) { return (colour >> (16 - (8 * channel))) & 0xFF; }
    static double part(Rgb colour, int channel) { return byte(colour, channel) / 255.0; }

    [[nodiscard]] cairo_t* pen() const { return pen_.get(); }

    void fill(Rgb colour, double opacity) {
        cairo_set_source_rgba(pen(), part(colour, 0), part(colour, 1), part(colour, 2), opacity);
        cairo_fill(pen());
    }

    std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_{
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy};
    std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen_{cairo_create(surface_.get()), cairo_destroy};
};

/// A line of soft hills about the height `y`, moved left by `shift`.
auto hills(double y, double rise, double length, double shift) {
    return [=](double x) {
        const double phase = (x + shift) / length;
        return y + (rise * (std::sin(phase) + (0.4 * std::sin((2.3 * phase) + 1))));
    };
}

/// The same with sharp peaks.
auto peaks(double y, double rise, double length, double shift) {
    return [=](double x) {
        const auto zigzag = [](double phase) { return std::abs(std::remainder(phase, 2)); };
        const double phase = (x + shift) / length;
        return y - (rise * (zigzag(phase) + (0.45 * zigzag((2.3 * phase) + 0.4)) +
                            (0.1 * zigzag(7.1 * phase))));
    };
}

void sun(Canvas& canvas, Point centre, double radius, Rgb colour) {
    for (const double halo : {2.3, 1.6})
        canvas.oval(centre, halo * radius, halo * radius, colour, 0.16);
    canvas.oval(centre, radius, radius, colour);
}

void cloud(Canvas& canvas, Point centre, double size) {
    canvas.oval(centre, size, 0.2 * size, 0xFFFFFF);
    canvas.oval({centre.x - (0.3 * size), centre.y - (0.15 * size)}, 0.35 * size, 0.25 * size,
                0xFFFFFF);
    canvas.oval({centre.x + (0.2 * size), centre.y - (0.22 * size)}, 0.4 * size, 0.33 * size,
                0xFFFFFF);
}

void firs(Canvas& canvas, const auto& level, double shift, int count, double size, Rgb colour) {
    for (int tree = 0; tree < count; ++tree) {
        const double x = ((tree + scatter(tree, count)) * 1.15 * width / count) - shift;
        const double tall = size * (0.7 + (0.6 * scatter(tree, 1)));
        canvas.polygon({x, level(x) + 6}, tall,
                       {{0, -1},
                        {0.16, -0.6},
                        {0.09, -0.6},
                        {0.23, -0.3},
                        {0.14, -0.3},
                        {0.3, 0},
                        {-0.3, 0},
                        {-0.14, -0.3},
                        {-0.23, -0.3},
                        {-0.09, -0.6},
                        {-0.16, -0.6}},
                       colour);
    }
}

// Each scene is drawn `t` seconds after its start.

void dawn(Canvas& canvas, double t) {
    canvas.sky(0x6A5A9E, 0xFFC79A, 220);
    sun(canvas, {410, 150 - (7 * t)}, 34, 0xFFF3D1);
    canvas.land(peaks(245, 75, 120, 40 + (3 * t)), 0xC9849C);
    canvas.land(peaks(295, 70, 150, 230 + (7 * t)), 0x8A5C90);
    canvas.land(peaks(355, 65, 190, 90 + (13 * t)), 0x463868);
}

void sea(Canvas& canvas, double t) {
    canvas.sky(0x3D9BE0, 0xD3F0FA, 215);
    cloud(canvas, {130 + (4 * t), 85}, 70);
    cloud(canvas, {520 + (6 * t), 120}, 52);
    canvas.land(hills(218, 1.5, 12, 8 * t), 0x2E9CC9);
    const Point boat{320 + (14 * t), 250 + (2 * std::sin(3 * t))};
    canvas.polygon(boat, 1, {{2, -150}, {2, -20}, {76, -20}}, 0xFFFFFF);
    canvas.polygon(boat, 1, {{-4, -130}, {-4, -20}, {-58, -20}}, 0xFFD166);
    canvas.polygon(boat, 1, {{-70, -14}, {88, -14}, {60, 16}, {-54, 16}}, 0xE04F45);
    canvas.land(hills(260, 3, 18, 14 * t), 0x1B7DB3);
    canvas.land(hills(312, 6, 28, 22 * t), 0x115C94);
}

void forest(Canvas& canvas, double t) {
    canvas.sky(0xA9DCC3, 0xF4F7CF, 190);
    sun(canvas, {150, 70}, 24, 0xFFFFF0);
    constexpr std::array<Rgb, 3> greens{0x86BF8E, 0x3F8F68, 0x175240};
    for (int row = 0; row < 3; ++row) {
        const double shift = (3 + (5 * row)) * t;
        const auto level = hills(185 + (72 * row), 14, 110, (260 * row) + shift);
        canvas.land(level, greens.at(row));
        firs(canvas, level, shift, 34 - (12 * row), 40 + (38 * row), greens.at(row));
    }
}

void balloon(Canvas& canvas, Point centre, double radius, Rgb colour) {
    canvas.polygon(centre, radius, {{-0.8, 0.6}, {0.8, 0.6}, {0.2, 1.3}, {-0.2, 1.3}}, colour);
    canvas.oval(centre, radius, radius, colour);
    canvas.oval(centre, 0.62 * radius, radius, 0xFFF6E3);
    canvas.oval(centre, 0.24 * radius, radius, colour);
    canvas.polygon(centre, radius, {{-0.16, 1.42}, {0.16, 1.42}, {0.12, 1.66}, {-0.12, 1.66}},
                   0x5B3420);
}

void desert(Canvas& canvas, double t) {
    canvas.sky(0xF7C561, 0xFFF0C9, 230);
    canvas.land(hills(240, 12, 90, 3 * t), 0xEDA95A);
    balloon(canvas, {470 + (3 * t), 135 - (4 * t)}, 24, 0x2A9D8F);
    canvas.land(hills(282, 18, 120, 400 + (7 * t)), 0xD9803A);
    balloon(canvas, {220 + (7 * t), 115 - (7 * t)}, 54, 0xD64545);
    canvas.land(hills(335, 18, 150, 150 + (12 * t)), 0xA85428);
}

void city(Canvas& canvas, double t) {
    canvas.sky(0x47206B, 0xFF7058, 260);
    sun(canvas, {215, 170 + (5 * t)}, 52, 0xFFC56E);
    for (int house = 0; house < 22; ++house) {
        canvas.box({(32 * house) - (3 * t), 165 + (85 * scatter(house, 2))}, 33, height, 0x8A3568);
    }
    for (int house = 0; house < 13; ++house) {
        const Point roof{(54 * house) - (9 * t), (house > 6 ? 95 : 215) + (95 * scatter(house, 3))};
        canvas.box(roof, 49, height, 0x26143D);
        for (int window = 0; window < 64; ++window) {
            const auto [storey, column] = std::div(window, 4);
            if (scatter(window, house) < 0.55) continue;
            canvas.box({roof.x + 7 + (10 * column), roof.y + 10 + (16 * storey)}, 5, 8, 0xFFD98A);
        }
    }
}

void night(Canvas& canvas, double t) {
    canvas.sky(0x060B26, 0x1B4F7A, 290);
    for (int star = 0; star < 110; ++star) {
        const double size = 0.6 + scatter(star, 6);
        canvas.oval({width * scatter(star, 4), 250 * scatter(star, 5)}, size, size, 0xFFFFFF,
                    0.7 + (0.3 * std::sin((3 * t) + star)));
    }
    sun(canvas, {490, 88}, 26, 0xE8F0FF);
    canvas.land(peaks(295, 70, 140, 3 * t), 0x16335A);
    const auto level = hills(318, 7, 130, 8 * t);
    canvas.land(level, 0x050C1C);
    firs(canvas, level, 8 * t, 12, 70, 0x050C1C);
    const Point tent{250 - (8 * t), 338};
    canvas.polygon(tent, 1, {{0, -58}, {52, 0}, {-52, 0}}, 0xFFA13D);
    canvas.polygon(tent, 1, {{0, -42}, {16, 0}, {-16, 0}}, 0xFFE9A8);
}

constexpr std::array scenes{dawn, sea, forest, desert, city, night};
static_assert(scenes.size() * scene_frames == frames);

void draw_scene(Image& image, int scene, int frame, double share) {
    Canvas canvas;
    scenes.at(scene)(canvas, 1.0 * (frame - (scene * scene_frames)) / frames_per_second);
    canvas.mix_into(image, share);
}

}  // namespace

Image draw(int frame) {
    // The city dissolves into the night.
    constexpr int last_scene = scenes.size() - 1;
    constexpr int dissolve_frames = 16;
    const int into_dissolve = frame - ((last_scene * scene_frames) - (dissolve_frames / 2));

    Image image(width, height);
    if (into_dissolve < 0 || into_dissolve >= dissolve_frames) {
        draw_scene(image, frame / scene_frames, frame, 1);
    } else {
        draw_scene(image, last_scene - 1, frame, 1);
        draw_scene(image, last_scene, frame, (into_dissolve + 1.0) / (dissolve_frames + 1));
    }
    return image;
}

}  // namespace keyreel::output::demo_film
