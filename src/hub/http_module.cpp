#include <curl/curl.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>

#include "hub/http.hpp"

namespace keyreel::hub {
namespace {

constexpr long patience_seconds = 60;

/// Carries an exception across libcurl's C frames.
struct Transfer {
    const HttpRequest& request;
    std::exception_ptr thrown;

    bool survives(const auto& call) noexcept {
        try {
            call();
        } catch (...) {
            thrown = std::current_exception();
        }
        return !thrown;
    }
};

std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* transfer) {
    return transfer->survives([&] { transfer->request.receive({bytes, count}); }) ? count : 0;
}

int on_progress(Transfer* transfer, curl_off_t expected, curl_off_t received,
                curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    return transfer->survives([&] { transfer->request.report(received, expected); }) ? 0 : 1;
}

std::map<std::string, std::string> headers_of(CURL* curl) {
    long redirects = 0;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_COUNT, &redirects);
    std::map<std::string, std::string> headers;
    for (int reply = 0; reply <= redirects; ++reply) {
        curl_header* header = nullptr;
        while ((header = curl_easy_nextheader(curl, CURLH_HEADER, reply, header)) != nullptr) {
            std::string name = header->name;
            std::ranges::transform(name, name.begin(),
                                   [](unsigned char letter) { return std::tolower(letter); });
            headers.emplace(name, header->value);
        }
    }
    return headers;
}

HttpReply reply_of(CURL* curl, CURLcode code) {
    if (code == CURLE_OK) return {.headers = headers_of(curl)};
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    if (code == CURLE_HTTP_RETURNED_ERROR) {
        return {.failure = "the server answered with status " + std::to_string(status),
                .may_pass = status >= 500 || status == 429,
                .cannot_resume = status == 416};
    }
    return {.failure = curl_easy_strerror(code),
            .may_pass = status != 0,  // It was reached, and broke off.
            .cannot_resume = code == CURLE_RANGE_ERROR};
}

HttpReply send(const HttpRequest& request) {
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                     curl_easy_cleanup);
    CURL* curl = handle.get();
    if (curl == nullptr) throw std::bad_alloc();
    Transfer transfer{request, nullptr};
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "keyreel");
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience_seconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience_seconds);
    curl_easy_setopt(curl, CURLOPT_NOBODY, request.receive ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, curl_off_t{request.offset});
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    if (const char* file = std::getenv("SSL_CERT_FILE"))
        curl_easy_setopt(curl, CURLOPT_CAINFO, file);

    const CURLcode code = curl_easy_perform(curl);
    if (transfer.thrown) std::rethrow_exception(transfer.thrown);
    return reply_of(curl, code);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Http* keyreel_module() {
    static constexpr Http http{.send = send};
    return &http;
}

}  // namespace keyreel::hub
