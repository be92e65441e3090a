#include "media/live_reader.hpp"

#include <algorithm>
#include <deque>
#include <span>
#include <string_view>
#include <utility>

#include "media/live_clock.hpp"
#include "media/live_connection.hpp"
#include "media/live_format.hpp"
#include "media/live_order.hpp"
#include "media/live_sound.hpp"
#include "media/packet_inspector.hpp"

namespace keyreel::media {
namespace {

bool has_property(const AVCodecParameters& parameters, int property) {
    return (avcodec_descriptor_get(parameters.codec_id)->props & property) != 0;
}

LiveClock::Timing timing_of(const LiveConnection& connection) {
    const AVInputFormat& container = *connection.format().iformat;
    if ((container.flags & AVFMT_NOTIMESTAMPS) != 0 || is_image_format(container)) {
        return connection.is_finite() ? LiveClock::Timing::rate : LiveClock::Timing::arrival;
    }
    return LiveClock::Timing::stamps;
}

/// Whether its stamps tell only when a picture is decoded. MXF has the others in its last bytes.
bool stamps_decoding(const AVInputFormat& container) {
    const std::string_view name = container.name;
    return name == "avi" || name == "asf" || name == "mxf";
}

const AVStream* pick_clip_sound(const AVFormatContext& format) {
    const std::span streams(format.streams, format.nb_streams);
    const auto found = std::ranges::find_if(streams, [](const AVStream* stream) {
        return open_sound_decoder(*stream->codecpar) != nullptr;
    });
    return found == streams.end() ? nullptr : *found;
}

/// Null unless the codec's header travels among its pictures.
PacketFilterPtr make_header_finder(const AVCodecParameters& parameters) {
    if (parameters.extradata_size > 0 && parameters.extradata[0] != 0) return nullptr;
    AVBSFContext* made = nullptr;
    require_memory(av_bsf_alloc(av_bsf_get_by_name("extract_extradata"), &made));
    PacketFilterPtr filter(made);
    require_memory(avcodec_parameters_copy(made->par_in, &parameters));
    if (av_bsf_init(made) < 0) filter.reset();
    return filter;
}

std::optional<double> stamp_seconds(std::int64_t stamp, const AVStream& stream) {
    if (stamp == AV_NOPTS_VALUE) return std::nullopt;
    return static_cast<double>(stamp) * av_q2d(stream.time_base);
}

}  // namespace

class LiveReader::State {
public:
    explicit State(const LiveSource& source)
        : connection_(source),
          video_(connection_.video()),
          sound_(pick_clip_sound(connection_.format())),
          inspector_(*video_.codecpar),
          header_finder_(make_header_finder(*video_.codecpar)),
          clock_(timing_of(connection_), source.address.kind == LiveAddress::Kind::rtsp,
                 connection_.opened()),
          reorder_depth_(video_.codecpar->video_delay),
          in_decoding_order_(timing_of(connection_) != LiveClock::Timing::stamps ||
                             stamps_decoding(*connection_.format().iformat)),
          order_(in_decoding_order_ ? reorder_depth_ : 0) {
        set_format(copy_of(*video_.codecpar));
        const AVFormatContext& format = connection_.format();
        for (AVStream* stream : std::span(format.streams, format.nb_streams)) {
            if (stream != &video_ && stream != sound_) stream->discard = AVDISCARD_ALL;
        }
    }

    std::optional<LivePacket> next() {
        for (;;) {
            std::optional<LivePacket> packet = order_.pop();
            if (packet) packet->seconds = from_live_ticks(to_live_ticks(packet->seconds));
            if (packet || ended_) return packet;
            read();
        }
    }

private:
    void read() {
        PacketPtr packet = make_packet();
        try {
            ended_ = !connection_.read(*packet);
        } catch (const LiveError&) {
            refuse_still();
            throw;
        }
        if (ended_) {
            refuse_still();
            order_.finish();
        } else if (packet->stream_index == video_.index) {
            take_video(std::move(packet));
        } else if (sound_ != nullptr && packet->stream_index == sound_->index && has_key_) {
            take_sound(std::move(packet));
        }
    }

    void refuse_still() const {
        if (frames_ == 1 && is_image_format(*connection_.format().iformat)) {
            throw LiveError(LiveError::Kind::lasting, only_a_still);
        }
    }

    void take_sound(PacketPtr packet) {
        const std::optional<double> stamp = stamp_seconds(packet->pts, *sound_);
        const std::optional<double> seconds = stamp ? clock_.place_sound(*stamp) : std::nullopt;
        if (!seconds) return;
        packet->duration = av_rescale_q(packet->duration, sound_->time_base, live_tick);
        pass_on(std::move(packet), {.seconds = *seconds, .is_sound = true}, 0);
    }

    void take_video(PacketPtr packet) {
        const PacketRecord record = inspector_.inspect(*packet);
        if (packet->size == 0) return;
        const bool key = record.key || record.info.recovery;
        follow_header(*packet, key || !record.picture);
        has_key_ |= key;

        const double duration = duration_of(*packet);
        const LiveClock::Place place = record.picture
                                           ? place_frame(*packet, record, duration)
                                           : LiveClock::Place{last_seconds_ + from_live_ticks(1)};
        last_seconds_ = place.seconds;
        if (!has_key_) return;
        packet->duration = to_live_ticks(duration);
        pass_on(std::move(packet),
                {.seconds = place.seconds,
                 .hole = place.hole,
                 .is_frame = record.picture,
                 .is_second_field = record.info.second_field,
                 .key = key,
                 .disposable = record.info.disposable ||
                               has_property(*video_.codecpar, AV_CODEC_PROP_INTRA_ONLY),
                 .broken = record.info.broken},
                record.order);
    }

    [[nodiscard]] double duration_of(const AVPacket& packet) const {
        constexpr double usual = 0.04;
        constexpr double longest = 10;
        const double stated = static_cast<double>(packet.duration) * av_q2d(video_.time_base);
        return stated > 0 && stated <= longest ? stated : usual;
    }

    LiveClock::Place place_frame(const AVPacket& packet, const PacketRecord& record,
                                 double duration) {
        const bool shows_last = record.key || (record.ordered && record.order > highest_order_);
        if (shows_last) highest_order_ = record.order;
        const std::int64_t stamp = in_decoding_order_ ? packet.dts : packet.pts;
        const LiveClock::Place place = clock_.place({.stamp = stamp_seconds(stamp, video_),
                                                     .duration = duration,
                                                     .shows_last = shows_last || in_decoding_order_,
                                                     .listened = connection_.listened(),
                                                     .arrived = wall_time_now(),
                                                     .key = record.key});
        constexpr std::size_t deepest = 16;
        const auto waiting =
            std::ranges::count_if(recent_, [&](double other) { return other > place.seconds; });
        reorder_depth_ = std::max(reorder_depth_, static_cast<int>(waiting));
        recent_.push_back(place.seconds);
        if (recent_.size() > deepest) recent_.pop_front();
        ++frames_;
        return place;
    }

    /// A clip that starts later needs the header that holds by then.
    void follow_header(const AVPacket& packet, bool may_hold_one) {
        const PacketPtr copy(allocated(av_packet_clone(&packet)));
        if (header_finder_ && may_hold_one &&
            av_bsf_send_packet(header_finder_.get(), copy.get()) >= 0) {
            (void)av_bsf_receive_packet(header_finder_.get(), copy.get());
        }
        std::size_t size = 0;
        const auto* header = av_packet_get_side_data(copy.get(), AV_PKT_DATA_NEW_EXTRADATA, &size);
        const std::span known(format_->video->extradata, format_->video->extradata_size);
        if (size == 0 || std::ranges::equal(std::span(header, size), known)) return;
        ParametersPtr video = copy_of(*format_->video);
        av_freep(static_cast<void*>(&video->extradata));
        video->extradata =
            static_cast<std::uint8_t*>(allocated(av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE)));
        video->extradata_size = static_cast<int>(size);
        std::copy_n(header, size, video->extradata);
        set_format(std::move(video));
    }

    void set_format(ParametersPtr video) {
        video->sample_aspect_ratio = video_.sample_aspect_ratio;
        format_ = std::make_shared<LiveFormat>(
            LiveFormat{std::move(video), sound_ == nullptr ? nullptr : copy_of(*sound_->codecpar)});
    }

    void pass_on(PacketPtr data, LivePacket packet, std::int64_t order) {
        packet.bytes = data->size;
        packet.data = std::move(data);
        packet.format = format_;
        packet.origin = clock_.origin();
        packet.listened = connection_.listened();
        packet.reorder_depth = reorder_depth_;
        order_.push(std::move(packet), order);
    }

    LiveConnection connection_;
    const AVStream& video_;
    const AVStream* sound_;
    PacketInspector inspector_;
    PacketFilterPtr header_finder_;
    LiveClock clock_;
    int reorder_depth_;
    bool in_decoding_order_;  ///< The clock's times, which `order_` then deals out anew.
    LiveOrder order_;
    std::shared_ptr<const LiveFormat> format_;
    std::deque<double> recent_;  ///< The times of the last frames.
    std::int64_t highest_order_ = 0;
    std::int64_t frames_ = 0;
    double last_seconds_ = 0;
    bool has_key_ = false;
    bool ended_ = false;
};

LiveReader::LiveReader(const LiveSource& source) : state_(std::make_unique<State>(source)) {}
LiveReader::~LiveReader() = default;

std::optional<LivePacket> LiveReader::next() { return state_->next(); }

}  // namespace keyreel::media
