#include "keyreel/training.hpp"

#include <algorithm>
#include <array>

#include "core/pending_file.hpp"
#include "core/progress.hpp"
#include "core/threads.hpp"
#include "evaluate/lessons.hpp"
#include "folders/search.hpp"
#include "learn/safetensors.hpp"
#include "output/text.hpp"

namespace keyreel {

void check_model_file(const std::filesystem::path& file, bool overwrite) {
    constexpr std::array of_labels{".csv", ".tsv", ".mat", ".h5", ".hdf5"};
    const bool named_like_data =
        has_video_extension(file) ||
        std::ranges::count(of_labels, output::lower_case(file.extension())) > 0;
    std::error_code unknown;
    if (named_like_data && std::filesystem::is_regular_file(file, unknown) &&
        !learn::safetensors::read_header(file)) {
        throw OutputError(file.string() +
                          ": is a video or labels, not a model; choose another name");
    }
    check_destination(file, overwrite);
}

Training train(const Study& study, const Recipe& recipe) {
    using namespace evaluate;
    const int threads = thread_count(study.run.threads);
    Collections collections = open_collections(study, {}, std::array{recipe.method});
    const bool stored = recipe.method == Method::automatic && collections.front().stores_features();
    const Lessons lessons(collections, stored ? std::nullopt : std::optional(recipe.method));

    Progress progress(study.run, "training");
    Training training{Model(lessons.fit(
        recipe, [](const Lesson&) { return true; }, threads,
        [&](double done) { progress.update(done); }))};
    training.videos = lessons.all().size();
    for (const Lesson& lesson : lessons.all()) training.rows += lesson.table->rows();
    training.datasets = reports_of(collections);
    return training;
}

}  // namespace keyreel
