#include "output/entry.hpp"

#include <fmt/format.h>
#include <cmath>

#include "keyreel/error.hpp"

namespace keyreel::output {

void Entry::fail(std::string_view rule) const {
    throw InputError(
        fmt::format("{}: {} {}", file_, place_.empty() ? "the summary" : place_, rule));
}

bool Entry::has(const std::string& key) const {
    require(value_.is_object(), "must be an object");
    return value_.contains(key) && !value_[key].is_null();
}

Entry Entry::operator[](const std::string& key) const {
    if (!has(key)) fail(fmt::format("lacks \"{}\"", key));
    return {value_[key], file_, place_.empty() ? key : place_ + "." + key};
}

std::vector<Entry> Entry::items() const {
    require(value_.is_array(), "must be a list");
    std::vector<Entry> entries;
    for (const Json& item : value_) {
        entries.push_back({item, file_, fmt::format("{}[{}]", place_, entries.size())});
    }
    return entries;
}

std::string Entry::text() const {
    require(value_.is_string(), "must be text");
    return value_;
}

bool Entry::flag() const {
    require(value_.is_boolean(), "must be true or false, without quotes");
    return value_;
}

double Entry::number(double most) const {
    if (value_.is_number() && value_ >= 0 && value_ <= most) return value_;
    fail(fmt::format("must be a number from 0 to {:.0f}{}", most,
                     value_.is_string() ? ", without quotes" : ""));
}

std::int64_t Entry::whole(double most) const {
    const double value = number(most);
    require(value == std::floor(value), "must be a whole number");
    return static_cast<std::int64_t>(value);
}

Time Entry::time() const {
    try {
        if (value_.is_string()) return parse_time(text());
        if (value_.is_number() && value_ >= 0) return Time::from_seconds(value_);
    } catch (const OptionError& error) {
        fail(fmt::format("is wrong: {}", error.what()));
    }
    fail(R"(must be a time from 0 on, such as 90.5 or "1:30.5")");
}

}  // namespace keyreel::output
