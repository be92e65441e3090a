#include "commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "console.hpp"
#include "encoder_command.hpp"
#include "keyreel/keyreel.hpp"
#include "watch_command.hpp"

namespace keyreel::cli {
namespace {

class Runner {
public:
    Runner(Request request, const std::function<void()>& clear_line)
        : request_(std::move(request)), job_(request_.job), clear_line_(clear_line) {
        request_.study.run = job_.run;
        request_.study.device = job_.run.device;
    }

    Faults run() {
        switch (request_.command) {
            case Command::render:
                tell(render(request_.inputs.front(), render_options()));
                break;
            case Command::export_to:
                run_export();
                break;
            case Command::features:
                run_features();
                break;
            case Command::watch:
                return run_watch(request_);
            case Command::train:
                if (request_.recipe.method == Method::multiview)
                    return run_encoder_training(request_, clear_line_);
                run_train();
                break;
            case Command::evaluate:
                run_evaluate();
                break;
            default:
                run_jobs();
        }
        return faults_;
    }

private:
    [[nodiscard]] RenderOptions render_options() const {
        return {request_.source, job_.output, job_.overwrite, job_.run};
    }

    [[nodiscard]] std::optional<Model> read_model() const {
        return request_.model ? std::optional(Model(*request_.model)) : std::nullopt;
    }

    void run_jobs() {
        job_.sections.model = read_model();
        if (request_.command == Command::demo) request_.inputs = {write_demo_clip(job_)};
        run_batch(request_.inputs, job_, [this](const Result& result) { tell(result); });
    }

    void run_export() {
        const std::string& summary = request_.inputs.front();
        const Exported exported = export_summary(summary, request_.export_format, render_options());
        clear_line_();
        print_warnings(summary, exported.warnings);
        say(exported.file.native());
        faults_.damaged = !exported.lost.empty();
    }

    void run_features() {
        if (request_.inputs.size() > 1 && !job_.join) {
            throw OptionError("features takes one video, or with --join the parts of one");
        }
        check_feature_file(job_.output, job_.overwrite);
        const Recording recording =
            job_.join ? join_inputs(request_.inputs, job_.run) : Recording(request_.inputs);
        const Features features =
            extract_features(recording, request_.features, job_.run, read_model());
        write_features(features.table, job_.output, job_.overwrite);
        clear_line_();
        const std::string name = public_name(recording.parts.front());
        print_warnings(name, features.warnings);
        std::string_view kind;
        if (features.options.set == FeatureSet::coding) {
            kind = features.options.reencode ? " (coded anew)" : " (HEVC read as it is)";
        }
        say(fmt::format("{}: {} of {}{} -> {}", name, counted(features.table.rows(), "row"),
                        counted(features.table.columns().size(), "feature"), kind,
                        job_.output.native()));
        faults_.damaged = !features.lost.empty();
    }

    void run_train() {
        if (request_.study.dataset.empty() || !request_.inputs.empty()) {
            throw OptionError(
                "--dataset is required; only --method multiview learns from videos alone");
        }
        check_model_file(job_.output, job_.overwrite);
        const Training training = train(request_.study, request_.recipe);
        training.model.save(job_.output, job_.overwrite);
        tell(training.datasets);
        say(fmt::format("{} trained on {} of {} -> {}", to_string(request_.recipe.learner),
                        counted(training.rows, "row"), counted(training.videos, "video"),
                        job_.output.native()));
    }

    void run_evaluate() {
        const Evaluation evaluation = evaluate_methods(request_.study, request_.comparison);
        tell(evaluation.datasets);
        print(request_.json ? to_json(evaluation) + '\n' : to_text(evaluation));
    }

    void tell(const Result& result) {
        clear_line_();
        print_result(result, request_);
        faults_.failed |= result.outcome == Outcome::failed;
        faults_.damaged |= !result.summary.lost.empty();
    }

    void tell(const std::vector<DatasetReport>& reports) {
        clear_line_();
        for (const DatasetReport& report : reports) {
            if (!report.missing.empty()) {
                print_warnings(report.path,
                               {fmt::format("{} of {} missing: {}", report.missing.size(),
                                            counted(report.labelled, "labelled video"),
                                            fmt::join(report.missing, ", "))});
            }
            for (const std::string& warning : report.warnings) print_message("warning: " + warning);
            for (const std::string& error : report.errors) print_message(error);
            faults_.failed |= !report.errors.empty();
            faults_.damaged |= report.damaged;
        }
    }

    void say(std::string_view line) const {
        if (!request_.quiet) print(printable(line) + '\n');
    }

    Request request_;
    Job& job_;
    const std::function<void()>& clear_line_;
    Faults faults_;
};

}  // namespace

Faults run_command(Request request, const std::function<void()>& clear_line) {
    return Runner(std::move(request), clear_line).run();
}

}  // namespace keyreel::cli
