#include "method_options.hpp"

#include "keyreel/keyreel.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {

namespace {

/// The value, which is first made if it is absent.
template <class Options>
Options& present(std::optional<Options>& options) {
    return options ? *options : options.emplace();
}

void add_multiview_options(CLI::App& command, std::optional<MultiviewOptions>& options) {
    add_choice_to(command, "--selector", "How multiview picks (default: k-medoids)", all_selectors,
                  [&options](Selector selector) { present(options).selector = selector; });
    add_choice_to(command, "--over", "The features that it picks by (default: latent)",
                  all_feature_sets, [&options](FeatureSet set) { present(options).over = set; });
}

/// The library refuses them where the features that a method measures have no use for them. The
/// default method measures none.
void check_network_options(const Request& request) {
    const Job& job = request.job;
    if ((job.run.device == Device::cpu && job.run.weights.empty()) || job.sections.multiview)
        return;
    const Method implied = request.model ? Model(*request.model).method() : Method::automatic;
    if (job.sections.method.value_or(implied) == Method::automatic) {
        throw OptionError("--device and --weights are for methods fusion and multiview, not auto");
    }
}

}  // namespace

void add_measuring_options(CLI::App& command, const FusionToChange& fusion) {
    add_choice_to(command, "--backbone", "Gives deep features (default: resnet18)", all_backbones,
                  [fusion](Backbone backbone) { fusion().backbone = backbone; });
    command
        .add_option_function<int>(
            "--object-rate", [fusion](int rate) { fusion().object_rate = rate; },
            "Frames a second in which to detect objects; 0 for none (default: 5)")
        ->type_name("N")
        ->transform(whole_number(0, visual_rate));
}

void add_fusion_options(CLI::App& command, const FusionToChange& fusion) {
    add_choice_to(command, "--features", "What fusion joins (default: both)", all_fused,
                  [fusion](Fused features) { fusion().features = features; });
    add_measuring_options(command, fusion);
}

void add_network_options(CLI::App& command, RunOptions& run) {
    add_choice(command, "--device", "Where networks run (default: cpu)", run.device,
               std::array{Device::cpu, Device::cuda});
    add_path(command, "--weights", "Holds pretrained weights (default: from the model hub)",
             run.weights)
        ->type_name("DIR");
}

void add_model_option(CLI::App& command, Request& request, const std::string& help) {
    command.add_option("--model", request.model, help)->type_name("FILE");
}

void add_method_options(CLI::App& command, Request& request) {
    Sections& sections = request.job.sections;
    add_choice(command, "--method", "How to analyse (default: the model's, or auto)",
               sections.method, all_methods);
    add_model_option(command, request, "From 'keyreel train'; replaces the method's score");
    add_fusion_options(command, [&sections]() -> auto& { return present(sections.fusion); });
    add_multiview_options(command, sections.multiview);
    add_network_options(command, request.job.run);
    command.parse_complete_callback([&request] { check_network_options(request); });
}

}  // namespace keyreel::cli
