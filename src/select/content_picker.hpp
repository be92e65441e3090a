#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "select/still_camera.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Picks as many frames as the content calls for, take by take: one for each shot that is no
/// repeat, one for each thing that passes a still camera or each new state of a screen, and more
/// where a long take changes. It never picks a flawed view, and prefers those at hand.
class ContentPicker {
public:
    /// Takes come in time order. Returns the frames picked from this one, which are final.
    std::vector<std::int64_t> add(const Take& take);

    /// Picks one typical frame for `views`, which may span shots. None if it repeats an earlier
    /// pick, or if no view is clear.
    std::optional<std::int64_t> add_as_one(std::span<const View> views);

    /// All picks, in time order.
    [[nodiscard]] std::vector<Pick> finish();

private:
    /// A picked view, kept to compare later ones with.
    struct Key {
        View view;
        std::size_t pick = 0;
        std::size_t shot = 0;  ///< The latest that it stands for.
    };

    void pick(const View& view);
    void pick_passages(std::span<const View> views, const StillScene& scene);
    void pick_resting_states(std::span<const View> views);
    void pick_shot(std::span<const View> views, std::span<const View* const> candidates);
    void pick_changes(std::span<const View> views);
    void credit_keys(std::span<const View> views);
    void forget_old_keys();

    /// The key that differs from `view` in the least share of the picture, if under `limit`.
    [[nodiscard]] Key* find_twin(const View& view, float limit);
    [[nodiscard]] std::vector<const Key*> keys_of_shot() const;

    std::vector<Pick> picks_;
    std::deque<Key> keys_;  ///< The latest picks.
    std::size_t shot_ = 0;
    std::optional<Thumbnail> home_;  ///< Of the still scene in the current shot.
    bool passage_goes_on_ = false;   ///< The last take ended during one that has its pick.
};

}  // namespace keyreel::select
