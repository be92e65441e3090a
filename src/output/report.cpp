#include "output/report.hpp"

#include <glib.h>

#include <array>
#include <map>
#include <memory>

#include "media/input.hpp"
#include "output/report_page.hpp"
#include "output/text.hpp"

namespace keyreel::output {
namespace {

namespace fs = std::filesystem;

/// How a Content-Security-Policy names an inline script.
std::string script_digest(std::string_view script) {
    const std::unique_ptr<GChecksum, decltype(&g_checksum_free)> checksum(
        g_checksum_new(G_CHECKSUM_SHA256), g_checksum_free);
    g_checksum_update(checksum.get(), reinterpret_cast<const guchar*>(script.data()),
                      std::ssize(script));
    std::array<guint8, 32> digest{};
    gsize size = digest.size();
    g_checksum_get_digest(checksum.get(), digest.data(), &size);
    const std::unique_ptr<char, decltype(&g_free)> text(g_base64_encode(digest.data(), size),
                                                        g_free);
    return std::string("sha256-") + text.get();
}

/// Where a page in `folder` may find a video, best first. Like a browser, it follows no links.
Json locate(const std::string& path, const fs::path& folder) {
    if (media::is_url(path)) return {{"remote", true}, {"urls", Json::array({path})}};
    const fs::path file = (folder / path).lexically_normal();
    return {{"remote", false},
            {"urls", Json::array({percent_encode(file.lexically_relative(folder)),
                                  "file://" + percent_encode(file)})}};
}

/// JSON that cannot end the script element that holds it.
std::string embed(const Json& data) {
    std::string text;
    for (const char letter : data.dump()) {
        if (letter == '<') {
            text += "\\u003c";
        } else {
            text += letter;
        }
    }
    return text;
}

/// Replaces each "{{name}}" of `html`. The values are not searched.
std::string fill(std::string_view html, const std::map<std::string_view, std::string>& values) {
    std::string page;
    for (auto open = html.find("{{"); open != std::string_view::npos; open = html.find("{{")) {
        const auto close = html.find("}}", open);
        page.append(html.substr(0, open));
        page.append(values.at(html.substr(open + 2, close - open - 2)));
        html.remove_prefix(close + 2);
    }
    return page.append(html);
}

}  // namespace

std::string make_report(const Json& summary, const fs::path& folder) {
    const fs::path home = fs::absolute(folder).lexically_normal();
    const Json& source = summary.at("source");
    const bool joined = source.contains("parts") && !source["parts"].empty();
    Json locations = Json::array();
    bool remote = false;
    for (const Json& part : joined ? source["parts"] : Json::array({source})) {
        locations.push_back(locate(get_path(part, "path"), home));
        remote = remote || locations.back()["remote"];
    }
    const ReportPage page = report_page();
    return fill(page.html, {{"script", std::string(page.script)},
                            {"script digest", script_digest(page.script)},
                            {"remote media", remote ? " http: https:" : ""},
                            {"summary", embed(summary)},
                            {"locations", embed(locations)}});
}

}  // namespace keyreel::output
