#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace keyreel::pretrained {

/// Uninitialised memory for `std::free`, aligned for vectors, and in huge pages if it is large.
/// Throws std::bad_alloc.
[[nodiscard]] void* allocate_aligned(std::size_t bytes);

/// Room for numbers that only grows, so that using it again costs no page faults.
template <class Number>
class Buffer {
public:
    /// What it held is lost if it must grow.
    Number* reserve(std::size_t count) {
        if (count > capacity_) {
            numbers_.reset(static_cast<Number*>(allocate_aligned(count * sizeof(Number))));
            capacity_ = count;
        }
        return data();
    }

    [[nodiscard]] Number* data() { return numbers_.get(); }
    [[nodiscard]] const Number* data() const { return numbers_.get(); }

private:
    struct Free {
        void operator()(Number* numbers) const { std::free(numbers); }
    };

    std::unique_ptr<Number, Free> numbers_;
    std::size_t capacity_ = 0;
};

}  // namespace keyreel::pretrained
