#pragma once

#include <string>
#include <vector>

#include "keyreel/job.hpp"
#include "output/json.hpp"

// A summary grows by sections, each from its own run. Its "runs" object records, by section, the
// options, warnings and lost ranges of that run. These functions work on the JSON, so sections
// that this version doesn't know pass through.

namespace keyreel::job {

/// The sections that `job` computes, each with the options that decide its content.
[[nodiscard]] output::Json wanted_sections(const Job& job);

/// The sections that `summary` has, or has a run of on record.
[[nodiscard]] std::vector<std::string> section_names(const output::Json& summary);

/// Whether `summary` has every one of `wanted`, from the same options.
[[nodiscard]] bool has_sections(const output::Json& summary, const output::Json& wanted);

/// Records the run behind the section `name`: its options, and the warnings and lost ranges of
/// `met`.
void record_run(output::Json& fresh, const std::string& name, const output::Json& options,
                const Summary& met);

/// `fresh`, and what `earlier` has besides if it is of the same content. The warnings and lost
/// ranges become those of all runs, and the method that of the latest key frames or skim.
[[nodiscard]] output::Json merge(const output::Json& earlier, const output::Json& fresh);

/// Adds the sections of `stored` that `incoming` has neither now nor on record, if both are of the
/// same content. One that is only on record was dropped on purpose.
void keep_other_sections(output::Json& incoming, const output::Json& stored);

/// Adds the warnings and lost ranges of `other` to those of `summary`.
void add_notes(output::Json& summary, const output::Json& other);

/// `summary` with only the warnings and lost ranges of the runs behind `wanted`.
[[nodiscard]] output::Json with_notes_of(output::Json summary, const output::Json& wanted);

}  // namespace keyreel::job
