#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "hevc/coded_picture.hpp"

namespace keyreel::hevc {

/// The pictures that later ones may refer to (clauses 8.3.2 to 8.3.4). A picture that is named
/// but was never seen is stood in for by one without motion.
class ReferencePictures {
public:
    void forget_all() { kept_.clear(); }

    /// Keeps what the first slice of `picture` names, and then that picture itself.
    /// Throws Damaged, and then changes nothing.
    void start_picture(const CodedPicture& picture, const SliceHeader& header);

    /// Fills in the lists and the collocated picture of a slice of the picture last started.
    /// Throws Damaged.
    void resolve(Slice& slice) const;

private:
    struct Kept {
        std::int64_t order_count = 0;
        bool long_term = false;
        std::shared_ptr<const MotionField> field;
        bool missing = false;
    };

    struct Used {
        Reference reference;
        std::shared_ptr<const MotionField> field;
        bool missing = false;
    };

    /// The one whose order count agrees with `order_count` in the bits of `mask`.
    [[nodiscard]] Kept find(std::int64_t order_count, std::int64_t mask, bool long_term) const;

    std::vector<Kept> kept_;
    /// By the current picture, in the initial order of each list.
    std::array<std::vector<Used>, 2> used_;
};

}  // namespace keyreel::hevc
