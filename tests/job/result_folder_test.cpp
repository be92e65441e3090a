#include "job/result_folder.hpp"

#include <gtest/gtest.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>
#include <csignal>
#include <set>

#include "job/sections.hpp"
#include "output/summary_json.hpp"
#include "scratch_folder.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

/// A result of `count` stills, each of which holds `count` as its content.
void write_result(const fs::path& path, int count) {
    ResultFolder folder(path, "/v/trip.mp4", false, {});
    folder.recover();
    folder.begin();
    std::vector<Keyframe> keyframes(count);
    for (int index = 0; index < count; ++index) {
        keyframes[index].image = fmt::format("keyframes/{}.jpg", index);
        folder.stage(keyframes[index].image, std::to_string(count));
    }
    auto json = output::to_json(Summary{.keyframes = keyframes});
    record_run(json, "keyframes", {{"count", count}}, {});
    folder.commit(json, {"keyframes"});
}

/// How many stills the summary has, after checking that they are all its own. 0 without one.
int whole_result_in(const fs::path& path) {
    if (!fs::exists(path / "summary.json")) return 0;
    const auto keyframes =
        read_summary(path / "summary.json").keyframes.value_or(std::vector<Keyframe>{});
    for (const Keyframe& keyframe : keyframes) {
        EXPECT_EQ(read_file(path / keyframe.image), std::to_string(keyframes.size()));
    }
    return static_cast<int>(keyframes.size());
}

Files files_in(const fs::path& path) {
    Files files;
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(path)] = read_file(entry);
    }
    return files;
}

/// Every state in which a kill could leave `path` while `write_result(path, count)` runs, found
/// by halting it at each system call. Empty where the system forbids tracing.
std::set<Files> states_while_writing(const fs::path& path, int count) {
    const pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(1);
        raise(SIGSTOP);
        write_result(path, count);
        _exit(0);
    }
    std::set<Files> states;
    for (int status = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status);) {
        states.insert(files_in(path));
        ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
    }
    return states;
}

Files clean_result(int count) {
    const ScratchFolder scratch;
    if (count > 0) write_result(scratch.path(), count);
    return files_in(scratch.path());
}

class KilledRun : public testing::TestWithParam<int> {};

TEST_P(KilledRun, LeavesTheOldResultOrTheNewAndTheNextRunCleansUp) {
    const int old_count = GetParam();
    constexpr int new_count = 2;
    const ScratchFolder traced;
    if (old_count > 0) write_result(traced.path(), old_count);
    const auto states = states_while_writing(traced.path(), new_count);
    if (states.empty()) GTEST_SKIP() << "ptrace is not allowed here";

    std::set<int> counts_seen;
    for (const Files& state : states) {
        const ScratchFolder killed;
        for (const auto& [name, content] : state) {
            create_folder((killed.path() / name).parent_path());
            create_file(killed.path() / name, content);
        }
        const int count = whole_result_in(killed.path());
        counts_seen.insert(count);

        ResultFolder(killed.path(), "/v/trip.mp4", false, {}).recover();
        Files recovered = files_in(killed.path());
        Files expected = clean_result(count);
        for (Files* files : {&recovered, &expected}) {
            std::erase_if(
                *files, [](const auto& file) { return file.first.starts_with(".keyreel/ledger"); });
        }
        EXPECT_EQ(recovered, expected);

        write_result(killed.path(), 4);
        EXPECT_EQ(files_in(killed.path()), clean_result(4));
    }
    EXPECT_EQ(counts_seen, (std::set{old_count, new_count}));
}

INSTANTIATE_TEST_SUITE_P(EarlierStills, KilledRun, testing::Values(0, 1, 3));

TEST(ResultFolder, LeavesNothingWhenAbandoned) {
    const ScratchFolder scratch;
    {
        ResultFolder folder(scratch.path() / "trip", "/v/trip.mp4", false, {});
        folder.begin();
        folder.stage("keyframes/1.jpg", "still");
    }
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST(ResultFolder, NeverRemovesAFileOutsideItself) {
    const ScratchFolder scratch;
    const fs::path folder = scratch.path() / "trip";
    write_result(folder, 1);
    create_file(scratch.path() / "notes.txt", "mine");
    Ledger ledger(folder);
    ledger.files["../notes.txt"] = {digest("mine")};
    ledger.save();

    write_result(folder, 2);
    EXPECT_EQ(read_file(scratch.path() / "notes.txt"), "mine");
}

}  // namespace
}  // namespace keyreel::job
