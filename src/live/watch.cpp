#include "keyreel/watch.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "core/files.hpp"
#include "core/threads.hpp"
#include "keyreel/error.hpp"
#include "live/receiver.hpp"
#include "live/stream.hpp"
#include "live/stream_names.hpp"
#include "media/live_clock.hpp"
#include "methods/events.hpp"

namespace keyreel {
namespace {

void check_watch(const WatchOptions& options, const RunOptions& run) {
    methods::check_events(options.events);
    if (run.from || run.to) throw OptionError("a live stream has no 'from' or 'to'");
    if (options.max_clip.seconds() < options.events.lead_in.seconds() + 1) {
        throw OptionError("--max-clip must be at least a second longer than the lead-in");
    }
    if (options.timeout.seconds() <= 0 || options.timeout.seconds() > 24 * 3600) {
        throw OptionError("--timeout must be over 0 and at most a day");
    }
    if (options.max_disk && *options.max_disk <= 0) throw OptionError("--max-disk must be over 0");
    if (!options.ca_file.empty()) (void)read_file(options.ca_file, 1);
}

/// What the threads of all streams share: the caller's callback, and the first fault.
class Switchboard {
public:
    explicit Switchboard(const NoticeCallback& on_notice) : on_notice_(on_notice) {}

    /// Never throws, so that the streams finish their files when nobody listens any more.
    void tell(const std::string& stream, Notice::News news) {
        const std::scoped_lock lock(telling_);
        if (is_deaf_ || !on_notice_) return;
        is_deaf_ = !attempt([&] { on_notice_({stream, media::wall_time_now(), std::move(news)}); });
    }

    /// False if `work` threw, which stops all streams.
    bool attempt(const std::function<void()>& work) {
        try {
            work();
            return true;
        } catch (...) {
            std::call_once(failed_, [&] { fault_ = std::current_exception(); });
            stop.request_stop();
            return false;
        }
    }

    /// Call it when the threads have ended.
    void pass_on_fault() const {
        if (fault_) std::rethrow_exception(fault_);
    }

    std::stop_source stop;

private:
    const NoticeCallback& on_notice_;
    std::mutex telling_;
    bool is_deaf_ = false;
    std::once_flag failed_;
    std::exception_ptr fault_;
};

/// One thread reads, so that it is known how far the other has fallen behind.
void watch_source(media::LiveSource source, live::Post post, Switchboard& board) {
    live::Backlog backlog(source.address.kind == media::LiveAddress::Kind::rtsp);
    const std::jthread receiver([&](std::stop_token stop) {
        source.stop = std::move(stop);
        board.attempt([&] { live::receive(source, backlog); });
    });
    live::watch_stream(post, backlog, board.stop.get_token());
}

}  // namespace

void watch(const std::vector<std::string>& inputs, const WatchOptions& options,
           const NoticeCallback& on_notice, const RunOptions& run) {
    if (inputs.empty()) throw OptionError("name a stream to watch");
    check_watch(options, run);
    const int threads = thread_count(run.threads);
    std::vector<media::LiveAddress> addresses;
    addresses.reserve(inputs.size());
    for (const std::string& input : inputs) addresses.emplace_back(input, run.url_password);
    const std::vector<std::string> names = live::stream_names(addresses, options.names);
    std::vector<std::filesystem::path> folders(names.size());
    std::ranges::transform(names, folders.begin(),
                           [&](auto& name) { return options.output / name; });

    live::Archive archive(folders, options.max_disk);
    std::counting_semaphore<> cores(threads);
    Switchboard board(on_notice);
    const std::stop_callback on_stop(run.stop, [&] { board.stop.request_stop(); });
    const auto watch_one = [&](std::size_t stream) {
        watch_source({.address = addresses[stream],
                      .timeout = options.timeout.seconds(),
                      .allow_playlists = run.allow_playlists,
                      .ca_file = options.ca_file},
                     {.options = options,
                      .archive = archive,
                      .stream = stream,
                      .address = addresses[stream].shown,
                      .tell = std::bind_front(&Switchboard::tell, &board, names[stream]),
                      .cores = cores,
                      .codec_threads = std::max(1, threads / static_cast<int>(inputs.size()))},
                     board);
    };
    std::vector<std::jthread> streams;
    board.attempt([&] {
        for (std::size_t stream = 0; stream < inputs.size(); ++stream) {
            streams.emplace_back([&, stream] { board.attempt([&] { watch_one(stream); }); });
        }
    });
    streams.clear();
    board.pass_on_fault();
}

}  // namespace keyreel
