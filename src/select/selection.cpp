#include "keyreel/selection.hpp"

#include <fmt/format.h>

#include "core/progress.hpp"
#include "core/threads.hpp"
#include "select/row_pool.hpp"
#include "select/selector.hpp"
#include "select/table_rows.hpp"

namespace keyreel {

std::vector<std::size_t> select_rows(const FeatureTable& table, const SelectionOptions& options,
                                     const RunOptions& run) {
    check_threads(run.threads);
    if (options.count < 1 || options.count > max_keyframes) {
        throw OptionError(fmt::format("{} rows: ask for 1 to {}", options.count, max_keyframes));
    }
    const select::TableRows rows(table, options.standardise);
    select::RowPool pool;
    pool.expect_picks(options.count);
    Progress progress(run, "merging rows");
    for (std::size_t row = 0; row < table.rows(); ++row) {
        pool.add({static_cast<std::int64_t>(row), rows[row]});
        progress.update(static_cast<double>(row) / static_cast<double>(table.rows()));
    }
    std::vector<std::size_t> chosen;
    for (const select::Pick& pick :
         select::run_selector(options.selector, pool.finish(), options.count, 0, run)) {
        chosen.push_back(pick.frame);
    }
    return chosen;
}

}  // namespace keyreel
