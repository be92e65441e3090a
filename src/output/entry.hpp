#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "keyreel/time.hpp"
#include "output/json.hpp"

namespace keyreel::output {

/// A JSON value that knows where it stands in its document, so that an error can name it.
/// Every reading throws InputError("FILE: skim.clips[2].end must be ...").
class Entry {
public:
    /// The root of a document. Both arguments must outlive it and the entries under it.
    Entry(const Json& value, const std::string& file) : value_(value), file_(file) {}

    [[noreturn]] void fail(std::string_view rule) const;

    void require(bool condition, std::string_view rule) const {
        if (!condition) fail(rule);
    }

    [[nodiscard]] const Json& json() const { return value_; }
    [[nodiscard]] const std::string& place() const { return place_; }

    /// False also for null.
    [[nodiscard]] bool has(const std::string& key) const;

    [[nodiscard]] Entry operator[](const std::string& key) const;

    /// The members of a list.
    [[nodiscard]] std::vector<Entry> items() const;

    template <typename Read>
    [[nodiscard]] auto list(Read read) const {
        std::vector<std::invoke_result_t<Read, Entry>> values;
        for (const Entry& item : items()) values.push_back(std::invoke(read, item));
        return values;
    }

    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] double number(double most) const;
    [[nodiscard]] std::int64_t whole(double most = 1e15) const;

    /// Seconds, or text as `parse_time` takes it.
    [[nodiscard]] Time time() const;

private:
    Entry(const Json& value, const std::string& file, std::string place)
        : value_(value), file_(file), place_(std::move(place)) {}

    const Json& value_;
    const std::string& file_;
    std::string place_;
};

}  // namespace keyreel::output
