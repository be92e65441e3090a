#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace keyreel::hub {

struct HttpRequest {
    std::string url;
    std::int64_t offset = 0;  ///< Of the first byte wanted.

    /// Takes the next piece of the body. Empty: ask for the headers alone.
    std::function<void(std::string_view)> receive;

    /// Told, at least once a second, how many bytes have come and how many will; 0 if unknown.
    std::function<void(std::int64_t received, std::int64_t expected)> report;
};

struct HttpReply {
    std::string failure;         ///< The cause; empty if all went well.
    bool may_pass = false;       ///< The failure is of a kind that trying again can mend.
    bool cannot_resume = false;  ///< The failure is that the server won't start at the offset.

    /// By lower-case name. Where a redirect and its target both have one, the redirect's.
    std::map<std::string, std::string> headers;
};

/// A module's interface, so that only a run that downloads loads libcurl.
struct Http {
    static constexpr const char* module_name = "http";

    /// Follows redirects, and passes on what the request's functions throw.
    HttpReply (*send)(const HttpRequest& request);
};

}  // namespace keyreel::hub
