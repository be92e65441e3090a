// The names by which users, summaries and model files know the choices.

#include <array>
#include <cstddef>

#include "keyreel/features.hpp"
#include "keyreel/protocol.hpp"
#include "keyreel/recipe.hpp"

namespace keyreel {
namespace {

template <class Choice, class... Names>
std::string_view name_of(Choice choice, Names... names) {
    return std::array{names...}.at(static_cast<std::size_t>(choice));
}

}  // namespace

std::string_view to_string(Method method) {
    return name_of(method, "auto", "coding", "fusion", "multiview");
}

std::string_view to_string(FeatureSet set) {
    return name_of(set, "auto", "coding", "audio", "visual", "deep", "fusion", "latent", "pixels");
}

std::string_view to_string(Backbone backbone) {
    return name_of(backbone, "resnet18", "dinov2-small", "vgg19");
}

std::string_view to_string(Fused features) {
    return name_of(features, "both", "handcrafted", "deep", "context");
}

std::string_view to_string(Selector selector) {
    return name_of(selector, "euclidean", "mahalanobis", "information", "k-medoids");
}

std::string_view to_string(Learner learner) {
    return name_of(learner, "naive-bayes", "knn", "logistic", "tree", "forest", "balanced-forest",
                   "xgboost", "lstm", "cnn", "ranker");
}

std::string_view to_string(Subsampler subsampler) {
    return name_of(subsampler, "none", "activity", "pca", "cosine");
}

std::string_view to_string(Protocol protocol) {
    return name_of(protocol, "rank", "keyshot", "union", "seconds", "cus");
}

std::string_view to_string(Device device) { return name_of(device, "cpu", "cuda"); }

}  // namespace keyreel
