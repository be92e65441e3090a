#include "folders/ledger.hpp"
#include "job/folder_lock.hpp"
#include "job/single.hpp"
#include "keyreel/error.hpp"
#include "keyreel/job.hpp"
#include "media/video_writer.hpp"
#include "output/demo_film.hpp"

namespace keyreel {
namespace {

void write_film(const std::filesystem::path& file, const RunOptions& run) {
    namespace film = output::demo_film;
    media::VideoWriter writer(file, film::width, film::height, {1, film::frames_per_second});
    for (int frame = 0; frame < film::frames; ++frame) {
        if (run.stop.stop_requested()) throw Cancelled();
        if (run.progress) run.progress("drawing a clip", 1.0 * frame / film::frames);
        writer.add(film::draw(frame));
    }
    writer.finish();
}

}  // namespace

std::filesystem::path write_demo_clip(const Job& job) {
    job::check_options(job);
    const std::string name = "demo.mp4";
    std::filesystem::path clip = job.output / name;
    const job::FolderLock lock(job.output, job.run);
    Ledger ledger(job.output);
    std::error_code ignored;
    if (!job.overwrite && exists(symlink_status(clip, ignored)) && !ledger.owns(name)) {
        throw OutputError(clip.string() + ": not written by keyreel; --overwrite replaces it");
    }
    const auto unfinished = job.output / private_folder / "demo.part";
    try {
        write_film(unfinished, job.run);
    } catch (...) {
        remove(unfinished, ignored);
        throw;
    }
    ledger.files[name].insert(file_digest(unfinished));
    ledger.save();
    move_file(unfinished, clip);
    return clip;
}

}  // namespace keyreel
