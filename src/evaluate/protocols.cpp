#include "evaluate/protocols.hpp"

#include <array>
#include <map>
#include <mutex>
#include <stdexcept>

#include "evaluate/baselines.hpp"
#include "evaluate/scorer.hpp"
#include "evaluate/targets.hpp"

namespace keyreel::evaluate {
namespace {

using datasets::LabelKind;

bool summaries_need_looks(const datasets::LabelledVideo& video) {
    return video.labels.kind == LabelKind::grades && video.segments.empty() &&
           video.labels.summaries.rows == 0;
}

}  // namespace

std::string_view to_string(Baseline baseline) {
    constexpr std::array names{"people", "random", "keep-all", "evenly-spaced", "majority"};
    return names.at(static_cast<std::size_t>(baseline));
}

std::span<const std::string_view> figure_names(Protocol protocol) {
    static const std::map<Protocol, std::vector<std::string_view>> names{
        {Protocol::rank, {"tau", "rho"}},
        {Protocol::keyshot, {"f"}},
        {Protocol::union_of_people, {"f", "precision", "recall"}},
        {Protocol::seconds, {"f"}},
        {Protocol::cus, {"f", "cusa", "cuse"}}};
    return names.at(protocol);
}

bool needs_looks(const datasets::LabelledVideo& video, Protocol protocol) {
    return (protocol == Protocol::keyshot && video.segments.empty()) ||
           (protocol == Protocol::union_of_people && summaries_need_looks(video)) ||
           (protocol == Protocol::cus && video.labels.kind == LabelKind::keyframes);
}

bool needs_looks(const datasets::LabelledVideo& video, Method method) {
    return method == Method::coding && summaries_need_looks(video);
}

class Judge::State {
public:
    State(const datasets::LabelledVideo& video, bool best_person, std::optional<FeatureTable> looks)
        : video_(video),
          best_person_(best_person),
          looks_(std::move(looks)),
          panel_(video, looks_ ? &*looks_ : nullptr) {}

    [[nodiscard]] const Panel& panel() const { return panel_; }
    [[nodiscard]] std::string_view name() const { return video_.name; }

    /// Made on first use. Null where the protocol says nothing of the video.
    [[nodiscard]] const Scorer* scorer(Protocol protocol) {
        const std::scoped_lock lock(mutex_);
        if (!scorers_.contains(protocol)) scorers_.emplace(protocol, make_scorer(protocol));
        return scorers_.at(protocol).get();
    }

private:
    [[nodiscard]] std::unique_ptr<Scorer> make_scorer(Protocol protocol) const {
        switch (protocol) {
            case Protocol::rank:
                return make_rank_scorer(panel_);
            case Protocol::keyshot:
                return make_keyshot_scorer(panel_, best_person_);
            case Protocol::union_of_people:
                return make_union_scorer(panel_);
            case Protocol::seconds:
                return make_seconds_scorer(panel_);
            case Protocol::cus:
                return make_cus_scorer(video_.labels, looks_ ? &*looks_ : nullptr);
        }
        throw std::logic_error("no such protocol");
    }

    const datasets::LabelledVideo& video_;
    bool best_person_;
    std::optional<FeatureTable> looks_;
    Panel panel_;
    std::mutex mutex_;
    std::map<Protocol, std::unique_ptr<Scorer>> scorers_;
};

Judge::Judge(const datasets::LabelledVideo& video, bool best_person,
             std::optional<FeatureTable> looks)
    : state_(std::make_shared<State>(video, best_person, std::move(looks))) {}

Figures Judge::score(Protocol protocol, const Prediction& prediction) const {
    const auto fits = [&](const auto& column) {
        return column.empty() || column.size() == prediction.times.size();
    };
    if (!fits(prediction.scores.values) || !fits(prediction.scores.chosen)) {
        throw std::logic_error("a prediction needs one score for each time");
    }
    const Scorer* scorer = state_->scorer(protocol);
    return scorer == nullptr ? std::nullopt : scorer->score(prediction);
}

Figures Judge::score(Protocol protocol, Baseline baseline, std::uint64_t seed) const {
    const Scorer* scorer = state_->scorer(protocol);
    if (scorer == nullptr) return std::nullopt;
    const Panel& panel = state_->panel();
    switch (baseline) {
        case Baseline::people:
            return scorer->score_people();
        case Baseline::random:
            return score_random(*scorer, panel, protocol, seed, state_->name());
        case Baseline::keep_all:
            return score_keep_all(*scorer, panel);
        case Baseline::evenly_spaced:
            return score_evenly_spaced(*scorer, panel);
        case Baseline::majority:
            return protocol == Protocol::seconds ? score_majority(*scorer) : std::nullopt;
    }
    throw std::logic_error("no such baseline");
}

std::vector<float> Judge::targets(const Recipe& recipe, std::span<const double> times) const {
    const Panel& panel = state_->panel();
    if (recipe.method == Method::coding) return union_targets(panel, times);
    const bool classifies = recipe.method == Method::fusion && !is_network(recipe.learner) &&
                            recipe.learner != Learner::ranker &&
                            recipe.fusion.features != Fused::context;
    if (!classifies) return mean_targets(panel, times);
    // People hardly ever pick their key frames from the same second.
    return panel.kind == LabelKind::keyframes ? union_targets(panel, times)
                                              : informative_targets(panel, times);
}

}  // namespace keyreel::evaluate
