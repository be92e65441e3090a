#include "methods/cue_reader.hpp"

#include <utility>

namespace keyreel::methods {

CueReader::CueReader(const media::Video& video, std::optional<int> audio_track)
    : meter_(video.index(), video.selection()),
      pass_on_stop_(video.run().stop, [this] { stop_listening_.request_stop(); }),
      loudness_(std::async(std::launch::async, [this, &video, audio_track] {
          return media::measure_loudness(video, audio_track, stop_listening_.get_token());
      })) {
    // The error for a track that isn't there must not wait for a pass over the video.
    if (audio_track > video.source().audio_tracks) loudness_.get();
}

CueReader::~CueReader() { stop_listening_.request_stop(); }

const CueReader::Reading& CueReader::reading() {
    if (reading_) return *reading_;
    features::Sound sound;
    if (auto loudness = loudness_.get()) {
        sound = {std::move(loudness->decibels), loudness->start_seconds, loudness->step};
    }
    features::Cues cues = std::move(meter_).finish(sound);
    return reading_.emplace(std::move(cues), std::move(sound));
}

}  // namespace keyreel::methods
