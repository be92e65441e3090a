#include "output/typesetter.hpp"

#include <pango/pangocairo.h>

#include <fmt/format.h>
#include <algorithm>

#include "output/text.hpp"

namespace keyreel::output {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

PangoLayout* new_layout() {
    // Pango's shared font map owns a thread, which a forked process would wait for in vain.
    const Owned<void> fonts(pango_cairo_font_map_new(), g_object_unref);
    const Owned<void> owner(pango_font_map_create_context(static_cast<PangoFontMap*>(fonts.get())),
                            g_object_unref);
    auto* context = static_cast<PangoContext*>(owner.get());
    const Owned<cairo_font_options_t> options(cairo_font_options_create(),
                                              cairo_font_options_destroy);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    pango_cairo_context_set_font_options(context, options.get());
    PangoLayout* layout = pango_layout_new(context);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    return layout;
}

}  // namespace

Typesetter::Typesetter() : layout_(new_layout(), g_object_unref) {}

Mask Typesetter::set(std::string_view text, int size, int max_width) {
    auto* layout = static_cast<PangoLayout*>(layout_.get());
    const Owned<PangoFontDescription> font(
        pango_font_description_from_string(fmt::format("Ubuntu,sans-serif {}px", size).c_str()),
        pango_font_description_free);
    pango_layout_set_font_description(layout, font.get());
    pango_layout_set_width(layout, max_width * PANGO_SCALE);
    pango_layout_set_text(layout, plain_text(text, "\uFFFD").c_str(), -1);
    PangoRectangle box;
    pango_layout_get_pixel_extents(layout, nullptr, &box);

    const int stride = cairo_format_stride_for_width(CAIRO_FORMAT_A8, std::max(box.width, 1));
    Mask mask{.size = {stride, box.height}, .ink = std::vector<std::uint8_t>(stride * box.height)};
    const Owned<cairo_surface_t> surface(
        cairo_image_surface_create_for_data(mask.ink.data(), CAIRO_FORMAT_A8, stride, box.height,
                                            stride),
        cairo_surface_destroy);
    const Owned<cairo_t> pen(cairo_create(surface.get()), cairo_destroy);
    cairo_move_to(pen.get(), -box.x, -box.y);
    pango_cairo_show_layout(pen.get(), layout);
    cairo_surface_flush(surface.get());
    return mask;
}

}  // namespace keyreel::output
