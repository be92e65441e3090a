#include "live/stream_names.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <set>

#include "folders/ledger.hpp"
#include "job/inputs.hpp"
#include "keyreel/error.hpp"
#include "output/text.hpp"

namespace keyreel::live {
namespace {

/// "gate_554_live" for rtsp://gate:554/live.
std::string plain_stream_name(const media::LiveAddress& address) {
    if (address.kind == media::LiveAddress::Kind::pipe) {
        return address.shown == "-" ? "stdin" : job::plain_folder_name(address.shown);
    }
    constexpr std::size_t longest = 200;
    std::string name;
    for (const char letter : address.shown.substr(address.shown.find("://") + 3, longest)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
            ((letter == '.' || letter == '-') && !name.empty())) {
            name += letter;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.ends_with('_')) name.pop_back();
    return name.empty() ? "stream" : name;
}

std::vector<std::string> names_by_address(const std::vector<media::LiveAddress>& addresses) {
    std::multiset<std::string> plain;
    for (const auto& address : addresses)
        plain.insert(output::caseless(plain_stream_name(address)));
    std::vector<std::string> names;
    for (const media::LiveAddress& address : addresses) {
        std::string& name = names.emplace_back(plain_stream_name(address));
        if (plain.count(output::caseless(name)) > 1)
            name += "-" + digest(address.shown).substr(0, 8);
    }
    return names;
}

}  // namespace

std::vector<std::string> stream_names(const std::vector<media::LiveAddress>& addresses,
                                      const std::vector<std::string>& given) {
    if (!given.empty() && given.size() != addresses.size()) {
        throw OptionError("give --name once for each stream, in their order, or not at all");
    }
    std::set<std::string> pipes;
    for (const media::LiveAddress& address : addresses) {
        if (address.kind == media::LiveAddress::Kind::pipe &&
            !pipes.insert(address.secret).second) {
            throw OptionError(address.shown + ": is named twice");
        }
    }
    std::vector<std::string> names = given.empty() ? names_by_address(addresses) : given;
    std::set<std::string> taken;
    for (const std::string& name : names) {
        if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) {
            throw OptionError(
                "a --name is one folder's: not empty, with no '/' and no '.' in front");
        }
        if (!taken.insert(output::caseless(name)).second) {
            throw OptionError(fmt::format(
                "two streams would share the folder '{}'; give each a --name of its own", name));
        }
    }
    return names;
}

}  // namespace keyreel::live
