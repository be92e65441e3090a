#pragma once

#include <filesystem>
#include <string_view>

#include "keyreel/analysis.hpp"

namespace keyreel::hub {

/// The model.safetensors of one repository on the model hub.
struct Checkpoint {
    std::string_view repository;  ///< "OWNER/NAME".
    std::string_view commit;      ///< Empty: the main branch, as it is when first fetched.
    std::string_view sha256;      ///< Of the file at that commit. Empty: what the hub says it is.
};

/// Where the checkpoint's file is: under `run.weights` if that is set, or else in the hub's cache,
/// to which it is first downloaded if need be. There it is no link, so deleting it has it fetched
/// again. Any thread and any number of processes may ask at once. Throws InputError, which says
/// what to do, OutputError and Cancelled.
[[nodiscard]] std::filesystem::path fetch(const Checkpoint& checkpoint, const RunOptions& run);

}  // namespace keyreel::hub
