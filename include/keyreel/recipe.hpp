#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "keyreel/method.hpp"

namespace keyreel {

enum class Learner : std::uint8_t {
    naive_bayes,
    knn,
    logistic,
    tree,
    forest,
    balanced_forest,
    xgboost,
    lstm,
    cnn,
    ranker,
};

/// Drops rows that repeat their neighbours, before learning and before predicting.
enum class Subsampler : std::uint8_t { none, activity, pca, cosine };

inline constexpr std::array all_methods{Method::automatic, Method::coding, Method::fusion,
                                        Method::multiview};
inline constexpr std::array all_backbones{Backbone::resnet18, Backbone::dinov2_small,
                                          Backbone::vgg19};
inline constexpr std::array all_fused{Fused::both, Fused::handcrafted, Fused::deep, Fused::context};
inline constexpr std::array all_selectors{Selector::euclidean, Selector::mahalanobis,
                                          Selector::information, Selector::k_medoids};
inline constexpr std::array all_learners{
    Learner::naive_bayes,     Learner::knn,     Learner::logistic, Learner::tree, Learner::forest,
    Learner::balanced_forest, Learner::xgboost, Learner::lstm,     Learner::cnn,  Learner::ranker};
inline constexpr std::array all_subsamplers{Subsampler::none, Subsampler::activity, Subsampler::pca,
                                            Subsampler::cosine};

[[nodiscard]] constexpr bool is_network(Learner learner) {
    return learner == Learner::lstm || learner == Learner::cnn;
}

/// As on the command line, with hyphens: "naive-bayes".
[[nodiscard]] std::string_view to_string(Learner learner);
[[nodiscard]] std::string_view to_string(Subsampler subsampler);

/// How a model is made.
struct Recipe {
    Method method = Method::automatic;
    Learner learner = Learner::forest;
    Subsampler subsampler = Subsampler::none;
    bool stepwise = false;  ///< Keep only the columns that stepwise regression selects.
    FusionOptions fusion;   ///< For that method.
};

}  // namespace keyreel
