#include "option_kinds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "keyreel/error.hpp"

namespace keyreel::cli {
namespace {

/// `read`, with its OptionError turned into one that names the option.
template <class Value>
auto naming(const std::string& name, std::function<void(const Value&)> read) {
    return [name, read = std::move(read)](const Value& value) {
        try {
            read(value);
        } catch (const OptionError& error) {
            throw CLI::ValidationError(name.substr(name.find("--")), error.what());
        }
    };
}

}  // namespace

CLI::Validator whole_number(int least, int most) {
    return {[=](std::string& text) {
                int value = 0;
                const char* end = text.data() + text.size();
                const auto [rest, error] = std::from_chars(text.data(), end, value);
                if (error != std::errc{} || rest != end || value < least || value > most) {
                    return fmt::format("'{}' is not a whole number from {} to {}", text, least,
                                       most);
                }
                text = std::to_string(value);
                return std::string();
            },
            ""};
}

CLI::Option* add_read(CLI::App& command, const std::string& name, const std::string& help,
                      const std::function<void(const std::string&)>& read) {
    return command.add_option_function<std::string>(name, naming(name, read), help);
}

CLI::Option* add_output(CLI::App& command, std::filesystem::path& output, const std::string& kind,
                        const std::string& help) {
    const auto read = [&output](const std::string& path) {
        if (path.empty()) throw OptionError("needs a name; '.' is the current folder");
        if (path == "-") throw OptionError("cannot be standard output; name a path");
        output = path;
    };
    return add_read(command, "-o,--output", help, read)->type_name(kind);
}

CLI::Option* add_path(CLI::App& command, const std::string& name, const std::string& help,
                      std::filesystem::path& path) {
    return add_read(command, name, help, [&path](const std::string& text) { path = text; })
        ->type_name("PATH")
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

std::optional<double> parse_percentage(const std::string& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string_view unit(end);
    if (error != std::errc{} || (unit != "%" && unit != " %")) return std::nullopt;
    return number / 100;
}

std::size_t find_name(const std::vector<std::string>& names, const std::string& text) {
    std::string wanted = CLI::detail::to_lower(CLI::detail::trim_copy(text));
    std::ranges::replace(wanted, '_', '-');
    const auto found = std::ranges::find(names, wanted);
    if (found == names.end()) {
        throw OptionError(fmt::format("'{}' is none of {}", text, fmt::join(names, ", ")));
    }
    return found - names.begin();
}

CLI::Option* add_names(CLI::App& command, const std::string& name, const std::string& help,
                       const std::vector<std::string>& names,
                       const std::function<void(const std::vector<std::size_t>&)>& read) {
    using Texts = std::vector<std::string>;
    const auto read_all = naming<Texts>(name, [names, read](const Texts& texts) {
        std::vector<std::size_t> places;
        for (const std::string& text : texts) {
            const std::size_t place = find_name(names, text);
            if (std::ranges::count(places, place) == 0) places.push_back(place);
        }
        read(places);
    });
    return command.add_option_function<Texts>(name, read_all, help)
        ->type_name(CLI::detail::join(names, "|"))
        ->delimiter(',')
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace keyreel::cli
