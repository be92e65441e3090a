#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/frame.hpp"
#include "media/live_packet.hpp"

namespace keyreel::media {

struct LiveFrame {
    Frame frame;  ///< Its number counts the pictures decoded.
    double seconds = 0;
};

/// Decodes the packets that it is given, exactly. Damage is no error: it marks the frames from
/// there to the next key frame.
class LiveDecoder {
public:
    /// For the stream that starts with `key`. Only pictures too large for one core are given
    /// `threads`, since each delays them by a frame. Throws LiveError.
    LiveDecoder(const LivePacket& key, int threads);
    ~LiveDecoder();

    /// The frames that are then ready, in display order.
    [[nodiscard]] std::vector<LiveFrame> decode(const LivePacket& packet);

    /// The frames that it still holds. The next packet must be a key.
    [[nodiscard]] std::vector<LiveFrame> drain();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// As `Source::codec` names it.
[[nodiscard]] std::string codec_name(const LivePacket& packet);

/// Whether clips of the stream have sound.
[[nodiscard]] bool has_sound(const LivePacket& packet);

}  // namespace keyreel::media
