#include "learn/ranker.hpp"

#include "learn/logistic.hpp"
#include "learn/scaler.hpp"

namespace keyreel::learn {
namespace {

Example within_video(Example video) {
    if (video.features.rows > 0) scale(fit_scaler({&video, 1}), video.features);
    return video;
}

class Ranker final : public Predictor {
public:
    Ranker(const Weights& weights, std::size_t columns)
        : linear_(logistic_predictor(weights, columns)) {}

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int threads) const override {
        return linear_->predict(within_video({features, {}}).features, threads);
    }

private:
    std::unique_ptr<Predictor> linear_;
};

}  // namespace

Weights fit_ranker(std::span<const Example> examples, const FitOptions& options) {
    std::vector<Example> videos;
    for (const Example& example : examples) videos.push_back(within_video(example));
    return fit_logistic(TrainingSet(videos), options);
}

std::unique_ptr<Predictor> ranker_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<Ranker>(weights, columns);
}

}  // namespace keyreel::learn
