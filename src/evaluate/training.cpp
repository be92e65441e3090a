#include "keyreel/training.hpp"

#include <array>

#include "core/pending_file.hpp"
#include "core/progress.hpp"
#include "core/threads.hpp"
#include "datasets/sheet.hpp"
#include "datasets/stored.hpp"
#include "evaluate/grid.hpp"
#include "evaluate/lessons.hpp"
#include "folders/search.hpp"
#include "learn/safetensors.hpp"

namespace keyreel {

void check_model_file(const std::filesystem::path& file, bool overwrite) {
    using namespace datasets;
    const bool named_like_data = has_video_extension(file) || has_extension(file, " mat ") ||
                                 has_extension(file, sheet_extensions) ||
                                 has_extension(file, hdf5_extensions);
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
    check_options(study, recipe);
    const int threads = thread_count(study.run.threads);
    Collections collections = open_collections(study, {}, std::array{recipe.method});
    const Lessons lessons(collections,
                          features_in(collections.front(), recipe.method, recipe.fusion));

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
