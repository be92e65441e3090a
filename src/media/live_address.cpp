#include "media/live_address.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

#include "keyreel/error.hpp"
#include "media/input.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

namespace keyreel::media {
namespace {

std::string in_small_letters(std::string_view text) {
    std::string small(text);
    std::ranges::transform(small, small.begin(), av_tolower);
    return small;
}

/// Those of `parameters` that tell one camera of a recorder from another: "channel=2&subtype=0".
std::string picture_choices(std::string_view parameters) {
    constexpr std::array names{"cam",     "camera", "ch",     "channel", "chn",       "monitor",
                               "profile", "src",    "stream", "subtype", "resolution"};
    std::string choices;
    while (!parameters.empty()) {
        const auto end = std::min(parameters.find_first_of("?&;#"), parameters.size());
        const std::string_view parameter = parameters.substr(0, end);
        const std::string name = in_small_letters(parameter.substr(0, parameter.find('=')));
        // A value may be another URL, or have further parameters packed into it.
        const bool is_plain =
            parameter.find_first_of("=:/@%", name.size() + 1) == std::string::npos;
        if (is_plain && std::ranges::find(names, name) != names.end()) {
            choices.append(choices.empty() ? "" : "&").append(parameter);
        }
        parameters.remove_prefix(std::min(end + 1, parameters.size()));
    }
    return choices;
}

/// `rest` follows the "://".
std::string without_secrets(std::string_view rest) {
    const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
    const std::string_view host = authority.substr(authority.rfind('@') + 1);
    const std::string_view tail = rest.substr(authority.size());

    // Parameters begin with a mark, or with the first part of the path that has a value.
    const auto first_value = tail.find('=');
    const auto first_mark = std::min(tail.find_first_of("?&;#"), tail.size());
    const auto path_end = first_value < first_mark ? tail.rfind('/', first_value) : first_mark;

    const auto colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
    const bool odd_port = colon != std::string::npos &&
                          host.find_first_not_of("0123456789", colon + 1) != std::string::npos;
    const bool late_login =
        authority.find(':') != std::string::npos && tail.find('@') < first_value;
    if (host.empty() || odd_port || late_login) {
        throw OptionError(
            "a URL has no clear host and port; in its password or path write / ? # @ as %2F %3F "
            "%23 %40, or put the password in KEYREEL_URL_PASSWORD");
    }
    const std::string choices = picture_choices(tail.substr(std::min(path_end + 1, tail.size())));
    return std::string(host).append(tail.substr(0, path_end)) + (choices.empty() ? "" : "?") +
           choices;
}

/// Fills a parameter like "password=" that was left empty.
std::string with_password_parameter(std::string url, const std::string& password) {
    const std::string small = in_small_letters(url) + '&';
    for (const std::string_view blank : {"password=&", "pwd=&", "pass=&", "pas=&", "passwd=&"}) {
        const auto at = small.find(blank);
        if (at != std::string::npos)
            return url.insert(at + blank.size() - 1, escaped_for_url(password));
    }
    return url;
}

}  // namespace

LiveAddress::LiveAddress(const std::string& input, const std::string& password)
    : secret(input), shown(input) {
    const auto scheme_end = input.find("://");
    if (scheme_end == std::string::npos) {
        std::error_code ignored;
        if (!std::filesystem::exists(input, ignored)) {  // Perhaps a URL with a slip in it.
            shown = input.substr(0, input.find('='));
            shown.erase(0, shown.rfind('@') + 1);
        }
        return;
    }
    const std::string scheme = in_small_letters(input.substr(0, scheme_end));
    if (scheme == "rtsp" || scheme == "rtsps") {
        kind = Kind::rtsp;
    } else if (is_url(input)) {
        kind = Kind::http;
    } else {
        throw OptionError(public_name(input) +
                          ": only rtsp(s) and http(s) URLs and pipes can be watched");
    }
    const std::string rest = input.substr(scheme_end + 3);
    shown = scheme + "://" + without_secrets(rest);
    secret = with_password_parameter(with_password(scheme + "://" + rest, password), password);
}

}  // namespace keyreel::media
