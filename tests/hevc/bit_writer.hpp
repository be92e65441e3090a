#pragma once

#include <bit>
#include <cstdint>

#include "hevc/cabac.hpp"
#include "hevc/streams.hpp"

namespace keyreel::hevc {

class BitWriter {
public:
    /// Returns `value`, so that a random choice can be written and tested at once.
    bool flag(bool value) {
        if (used_ % 8 == 0) bytes_.push_back(0);
        bytes_.back() |= static_cast<int>(value) << (7 - used_++ % 8);
        return value;
    }

    void fixed(int count, std::uint64_t value) {
        while (count-- > 0) flag((value >> count & 1) != 0);
    }

    void index(int count, int value) { fixed(std::bit_width(count - 1U), value); }
    void number(unsigned value) { fixed(2 * std::bit_width(value + 1) - 1, value + 1); }
    void signed_number(int value) { number(value > 0 ? 2 * value - 1 : -2 * value); }

    void numbers(std::initializer_list<int> values) {
        for (const int value : values) number(value);
    }

    /// A one, then zeros up to a byte's end.
    void stop() {
        flag(true);
        used_ = 0;
    }

    [[nodiscard]] std::int64_t size() const { return 8 * std::ssize(bytes_); }

    /// With emulation prevention.
    [[nodiscard]] Buffer escaped() const {
        Buffer out;
        for (int zeros = 0; const std::uint8_t byte : bytes_) {
            if (zeros == 2 && byte <= 3) {
                out.push_back(3);
                zeros = 0;
            }
            out.push_back(byte);
            zeros = byte == 0 ? zeros + 1 : 0;
        }
        return out;
    }

    /// Stops, and gives a NAL unit with its start code.
    [[nodiscard]] Buffer unit(int type) {
        stop();
        Buffer out{0, 0, 0, 1, static_cast<std::uint8_t>(type << 1), 1};
        append(out, escaped());
        return out;
    }

private:
    Buffer bytes_;
    int used_ = 0;
};

/// The arithmetic encoder of clause 9.3.5, bit by bit.
class CabacWriter {
public:
    BitWriter& bits() { return bits_; }

    /// How many bits the bins so far have cost.
    [[nodiscard]] int spent() const { return spent_; }

    bool bin(Context& context, bool value) {
        const int unlikely_range = unlikely_ranges[context / 2][range_ / 64 % 4];
        const bool unlikely = value != (context % 2 == 1);
        range_ -= unlikely_range;
        if (unlikely) {
            low_ += range_;
            range_ = unlikely_range;
        }
        context = next_contexts[context][unlikely];
        renormalise();
        return value;
    }

    bool bypass(bool value) {
        low_ = 2 * low_ + (value ? range_ : 0);
        settle(512);
        return value;
    }

    /// After true, the bits are at a byte's end and the encoder is as new.
    bool terminate(bool value) {
        range_ -= 2;
        if (value) {
            low_ += range_;
            range_ = 2;
        }
        renormalise();
        if (value) {
            put((low_ >> 9 & 1) != 0);
            bits_.fixed(1, low_ >> 8);
            bits_.stop();
            low_ = 0;
            range_ = 510;
            first_ = true;
        }
        return value;
    }

private:
    void renormalise() {
        for (; range_ < 256; range_ *= 2, low_ *= 2) settle(256);
    }

    void settle(int quarter) {
        ++spent_;
        if (low_ < quarter) {
            put(false);
        } else if (low_ >= 2 * quarter) {
            low_ -= 2 * quarter;
            put(true);
        } else {
            low_ -= quarter;
            ++undecided_;
        }
    }

    void put(bool bit) {
        if (!first_) bits_.flag(bit);
        first_ = false;
        for (; undecided_ > 0; --undecided_) bits_.flag(!bit);
    }

    BitWriter bits_;
    int low_ = 0;
    int range_ = 510;
    int undecided_ = 0;
    int spent_ = 0;
    bool first_ = true;
};

}  // namespace keyreel::hevc
