#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace keyreel::learn {

/// Calls `check` with the kernels of each instruction set that this processor has.
template <class Check>
void for_each_instruction_set(Check check) {
    const std::int64_t targets =
        hwy::SupportedTargets() & (HWY_AVX3 | HWY_AVX2 | HWY_STATIC_TARGET);
    for (std::int64_t left = targets; left != 0; left &= left - 1) {
        SCOPED_TRACE(hwy::TargetName(left & -left));
        hwy::SetSupportedTargetsForTest(left);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace keyreel::learn
