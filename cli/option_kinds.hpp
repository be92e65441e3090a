#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// The kinds of value that options take.

namespace keyreel::cli {

/// A decimal number in a range. CLI11's own reading takes "010" for 8.
[[nodiscard]] CLI::Validator whole_number(int least, int most);

/// An option whose text goes to `read`, which may throw OptionError.
CLI::Option* add_read(CLI::App& command, const std::string& name, const std::string& help,
                      const std::function<void(const std::string&)>& read);

/// The -o option: the name of a file or a folder.
CLI::Option* add_output(CLI::App& command, std::filesystem::path& output, const std::string& kind,
                        const std::string& help);

/// An option that takes one path, once.
CLI::Option* add_path(CLI::App& command, const std::string& name, const std::string& help,
                      std::filesystem::path& path);

/// The number in "15%" or "15 %" as a share, 0.15. Absent if `text` is not like those.
[[nodiscard]] std::optional<double> parse_percentage(const std::string& text);

/// The place of `text` among `names`, in any case. Throws OptionError.
[[nodiscard]] std::size_t find_name(const std::vector<std::string>& names, const std::string& text);

template <class Choice, std::size_t Count>
[[nodiscard]] std::vector<std::string> names_of(const std::array<Choice, Count>& choices) {
    std::vector<std::string> names;
    names.reserve(Count);
    for (const Choice choice : choices) names.emplace_back(to_string(choice));
    return names;
}

/// An option that takes the name of one of `choices`, and gives that one to `take`.
template <class Choice, std::size_t Count, class Take>
CLI::Option* add_choice_to(CLI::App& command, const std::string& name, const std::string& help,
                           const std::array<Choice, Count>& choices, const Take& take) {
    const auto read = [take, choices](const std::string& text) {
        take(choices[find_name(names_of(choices), text)]);
    };
    return add_read(command, name, help, read)
        ->type_name(CLI::detail::join(names_of(choices), "|"));
}

/// The same, which sets `chosen`.
template <class Chosen, class Choice, std::size_t Count>
CLI::Option* add_choice(CLI::App& command, const std::string& name, const std::string& help,
                        Chosen& chosen, const std::array<Choice, Count>& choices) {
    return add_choice_to(command, name, help, choices,
                         [&chosen](Choice choice) { chosen = choice; });
}

/// An option that takes some of `names`: with commas, with spaces, or by coming again. `read` gets
/// their places, each once.
CLI::Option* add_names(CLI::App& command, const std::string& name, const std::string& help,
                       const std::vector<std::string>& names,
                       const std::function<void(const std::vector<std::size_t>&)>& read);

/// The same for some of `choices`.
template <class Choice, std::size_t Count>
CLI::Option* add_choices(CLI::App& command, const std::string& name, const std::string& help,
                         std::vector<Choice>& chosen, const std::array<Choice, Count>& choices) {
    return add_names(command, name, help, names_of(choices), [&chosen, choices](auto& places) {
        chosen.clear();
        for (const std::size_t place : places) chosen.push_back(choices[place]);
    });
}

}  // namespace keyreel::cli
