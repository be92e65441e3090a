#include "evaluate/scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "core/parallel_map.hpp"

namespace keyreel::evaluate {
namespace {

constexpr std::array baselines{Baseline::people, Baseline::random, Baseline::keep_all,
                               Baseline::evenly_spaced, Baseline::majority};

/// Videos' figures under one protocol.
struct Gathered {
    std::multiset<std::size_t> videos;
    std::vector<std::vector<double>> figures;

    void add(std::size_t video, const Figures& scored) {
        if (!scored) return;
        videos.insert(video);
        figures.push_back(*scored);
    }

    [[nodiscard]] std::size_t different_videos() const {
        return std::set(videos.begin(), videos.end()).size();
    }

    [[nodiscard]] EvaluationRow row(std::string name, Protocol protocol) const {
        EvaluationRow row{std::move(name), protocol, {}, different_videos()};
        const auto count = static_cast<double>(figures.size());
        for (const std::string_view figure : figure_names(protocol)) {
            const std::size_t column = row.figures.size();
            double sum = 0;
            for (const auto& video : figures) sum += video[column];
            double squares = 0;
            for (const auto& video : figures) squares += std::pow(video[column] - (sum / count), 2);
            const double deviation = std::sqrt(squares / std::max(count - 1, 1.0));
            row.figures.push_back({std::string(figure), sum / count, deviation,
                                   deviation / std::sqrt(static_cast<double>(row.videos))});
        }
        if (protocol == Protocol::seconds) row.pooled = pooled_macro_f1(figures);
        return row;
    }
};

/// Each baseline's figures for every video of the data set.
class BaselineRows {
public:
    BaselineRows(Protocol protocol, const Collection& collection) : protocol_(protocol) {
        const Study& study = collection.study();
        figures_ = parallel_map(collection.size(), study.run, "scoring", [&](std::size_t video) {
            std::vector<Figures> figures;
            figures.reserve(baselines.size());
            for (const Baseline baseline : baselines) {
                figures.push_back(collection.judge(video).score(protocol, baseline, study.seed));
            }
            return figures;
        });
    }

    /// Adds those rows for `videos` that `rows` has not got from here yet.
    void add_to(std::vector<EvaluationRow>& rows, const std::multiset<std::size_t>& videos) {
        for (std::size_t kind = 0; kind < baselines.size(); ++kind) {
            Gathered gathered;
            for (const std::size_t video : videos) gathered.add(video, figures_[video][kind]);
            if (gathered.videos.empty() || !shown_[kind].insert(gathered.videos).second) continue;
            std::string name(to_string(baselines[kind]));
            if (shown_[kind].size() > 1)
                name += fmt::format(" (same {})", gathered.different_videos());
            rows.push_back(gathered.row(std::move(name), protocol_));
        }
    }

private:
    Protocol protocol_;
    std::vector<std::vector<Figures>> figures_;
    std::array<std::set<std::multiset<std::size_t>>, baselines.size()> shown_;
};

}  // namespace

std::vector<Figures> score_answers(Protocol protocol, const Collection& collection,
                                   std::span<const Answer> answers) {
    return parallel_map(answers.size(), collection.study().run, "scoring", [&](std::size_t i) {
        return collection.judge(answers[i].video).score(protocol, answers[i].prediction);
    });
}

std::vector<EvaluationRow> score_rows(Protocol protocol, const Collection& collection,
                                      const std::vector<std::size_t>& tested,
                                      const std::vector<Contender>& contenders) {
    std::vector<EvaluationRow> rows;
    BaselineRows baseline_rows(protocol, collection);
    baseline_rows.add_to(rows, {tested.begin(), tested.end()});
    for (const Contender& contender : contenders) {
        const std::vector<Answer>& answers = contender.answers;
        const std::vector<Figures> figures = score_answers(protocol, collection, answers);
        Gathered gathered;
        for (std::size_t i = 0; i < answers.size(); ++i) gathered.add(answers[i].video, figures[i]);
        if (gathered.videos.empty()) continue;
        baseline_rows.add_to(rows, gathered.videos);
        EvaluationRow& row = rows.emplace_back(gathered.row(contender.name, protocol));
        row.seconds = contender.seconds;
        row.chosen = contender.chosen;
        if (const std::optional<Setting>& setting = contender.setting) {
            row.recipe = setting->recipe;
            row.augmented = setting->augmented;
        }
    }
    return rows;
}

}  // namespace keyreel::evaluate
