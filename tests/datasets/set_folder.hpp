#pragma once

#include <gtest/gtest.h>

#include <fmt/format.h>
#include <string>

#include "datasets/dataset.hpp"
#include "keyreel/error.hpp"
#include "scratch_folder.hpp"

namespace keyreel::datasets {

using Names = std::vector<std::string>;

/// A test that lays out a data set in a folder of its own.
class SetFolder : public testing::Test {
protected:
    [[nodiscard]] std::filesystem::path path(const std::string& name = "") const {
        return scratch_.path() / "set" / name;
    }

    void write(const std::string& name, std::string_view bytes) const {
        create_folder(path(name).parent_path());
        replace_file(path(name), bytes, scratch_.path() / "part");
    }

    /// Uncompressed, whatever its name says.
    void write_video(const std::string& name, int seconds, int rate = 10) const {
        std::string bytes = fmt::format("YUV4MPEG2 W2 H2 F{}:1 Ip A1:1 C420jpeg\n", rate);
        for (int frame = 0; frame < seconds * rate; ++frame) bytes += "FRAME\nabcdef";
        write(name, bytes);
    }

    [[nodiscard]] Dataset read(const std::string& name = "") const {
        return read_dataset(path(name), {});
    }

    /// Whether `call` throws an InputError that says `cause`.
    static testing::AssertionResult refuses(const auto& call, std::string_view cause) {
        try {
            (void)call();
        } catch (const InputError& error) {
            return testing::AssertionResult(std::string_view(error.what()).find(cause) !=
                                            std::string_view::npos)
                   << "the message is: " << error.what();
        }
        return testing::AssertionFailure() << "no error says: " << cause;
    }

private:
    ScratchFolder scratch_;
};

/// "a.mp4: 1-2 5-6.5 | 0-3; " gives, in seconds, what each of two people chose of a video.
inline std::string choices_in(const Dataset& dataset) {
    std::string text;
    for (const LabelledVideo& video : dataset.videos) {
        text += video.name + ":";
        const Matrix& people = video.labels.people;
        for (std::size_t person = 0; person < people.rows; ++person) {
            if (person > 0) text += " |";
            bool inside = false;
            for (std::size_t frame = 0; frame <= people.columns; ++frame) {
                const bool chosen = frame < people.columns && people.row(person)[frame] == 1;
                if (chosen == std::exchange(inside, chosen)) continue;
                text +=
                    fmt::format("{}{:g}", chosen ? ' ' : '-', frame * video.labels.frame_seconds);
            }
        }
        text += "; ";
    }
    return text;
}

}  // namespace keyreel::datasets
