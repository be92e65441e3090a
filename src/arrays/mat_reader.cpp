// MATLAB files of versions 5 to 7.

#include <matio.h>

#include <fmt/format.h>
#include <algorithm>
#include <cstring>

#include "arrays/formats.hpp"

namespace keyreel::arrays {
namespace {

/// matio tells of some damage only in its log, and returns what it has.
thread_local bool met_damage = false;

void note_damage(int level, const char* /*message*/) {
    met_damage |= level <= (MATIO_LOG_LEVEL_WARNING);
}

using Variable = std::shared_ptr<matvar_t>;

std::vector<std::size_t> shape_of(const matvar_t& value) {
    if (value.dims == nullptr || value.rank <= 0) return {0};
    const std::span sides(value.dims, value.rank);
    return {sides.rbegin(), sides.rend()};
}

/// The fields of a struct array, element after element, or the cells of a cell array.
std::span<matvar_t*> parts_of(const matvar_t& value) {
    const bool has_parts = value.class_type == MAT_C_STRUCT || value.class_type == MAT_C_CELL;
    if (!has_parts || value.data == nullptr) return {};
    return {static_cast<matvar_t**>(value.data), value.nbytes / sizeof(matvar_t*)};
}

/// A variable, or one field of all elements of a struct array.
class MatValues final : public Node {
public:
    /// The `values` lie in `variable`, and may be null.
    MatValues(std::string where, Variable variable, std::vector<matvar_t*> values)
        : Node(std::move(where)), variable_(std::move(variable)), values_(std::move(values)) {}

    [[nodiscard]] NodePtr find(const std::string& name) const override {
        matvar_t& value = only();
        if (value.class_type != MAT_C_STRUCT) return nullptr;
        const std::size_t field_count = Mat_VarGetNumberOfFields(&value);
        char* const* fields = Mat_VarGetStructFieldnames(&value);
        for (std::size_t field = 0; fields != nullptr && field < field_count; ++field) {
            if (fields[field] == nullptr || name != fields[field]) continue;
            const auto parts = parts_of(value);
            std::vector<matvar_t*> found;
            for (std::size_t at = field; at < parts.size(); at += field_count) {
                found.push_back(parts[at]);
            }
            return std::make_unique<MatValues>(place() + ": " + name, variable_, std::move(found));
        }
        return nullptr;
    }

    [[nodiscard]] std::vector<NodePtr> items() const override {
        std::vector<NodePtr> found;
        found.reserve(values_.size());
        for (matvar_t* value : values_) {
            found.push_back(std::make_unique<MatValues>(
                fmt::format("{}({})", place(), found.size() + 1), variable_, std::vector{value}));
        }
        return found;
    }

    [[nodiscard]] Array numbers() const override {
        const matvar_t& value = only();
        if (value.isComplex != 0) fail("does not hold real numbers");
        switch (value.class_type) {
            case MAT_C_DOUBLE:
                return widened<double>();
            case MAT_C_SINGLE:
                return widened<float>();
            case MAT_C_INT8:
                return widened<std::int8_t>();
            case MAT_C_UINT8:
                return widened<std::uint8_t>();
            case MAT_C_INT16:
                return widened<std::int16_t>();
            case MAT_C_UINT16:
                return widened<std::uint16_t>();
            case MAT_C_INT32:
                return widened<std::int32_t>();
            case MAT_C_UINT32:
                return widened<std::uint32_t>();
            case MAT_C_INT64:
                return widened<std::int64_t>();
            case MAT_C_UINT64:
                return widened<std::uint64_t>();
            case MAT_C_CHAR:
                return widened<std::uint16_t>();
            default:
                fail("does not hold numbers");
        }
    }

    [[nodiscard]] std::string text() const override {
        const matvar_t& value = only();
        if (value.class_type != MAT_C_CHAR || value.data == nullptr) fail("is not text");
        if (value.data_size != 1) return text_of_codes(*this);
        const auto* letters = static_cast<const char*>(value.data);
        return {letters, strnlen(letters, value.nbytes)};
    }

private:
    [[nodiscard]] matvar_t& only() const {
        if (values_.size() != 1 || values_.front() == nullptr) fail("is not one array");
        return *values_.front();
    }

    template <class Stored>
    [[nodiscard]] Array widened() const {
        const matvar_t& value = only();
        Array array{.shape = shape_of(value)};
        std::size_t count = 1;
        for (const std::size_t side : array.shape) count *= side;
        if (count == 0) return array;
        if (value.data == nullptr || value.nbytes != count * sizeof(Stored)) fail("is damaged");
        const auto* first = static_cast<const Stored*>(value.data);
        array.values.assign(first, first + count);
        return array;
    }

    Variable variable_;
    std::vector<matvar_t*> values_;
};

class MatFile final : public Node {
public:
    MatFile(const std::filesystem::path& file, std::string_view bytes, Allowance allowance)
        : Node(file) {
        screen_mat5(bytes, *this, allowance);
        file_.reset(Mat_Open(file.c_str(), MAT_ACC_RDONLY));
        if (!file_) fail("is truncated or damaged");
    }

    [[nodiscard]] NodePtr find(const std::string& name) const override {
        met_damage = false;
        const Variable variable(Mat_VarRead(file_.get(), name.c_str()), Mat_VarFree);
        if (met_damage) fail("is truncated or damaged");
        if (!variable) return nullptr;
        return std::make_unique<MatValues>(place() + ": " + name, variable,
                                           std::vector{variable.get()});
    }

    [[nodiscard]] std::vector<NodePtr> items() const override { fail("is not an array"); }
    [[nodiscard]] Array numbers() const override { fail("is not an array"); }
    [[nodiscard]] std::string text() const override { fail("is not text"); }

private:
    std::unique_ptr<mat_t, decltype(&Mat_Close)> file_{nullptr, Mat_Close};
};

}  // namespace

NodePtr open_mat5(const std::filesystem::path& file, std::string_view bytes, Allowance allowance) {
    [[maybe_unused]] static const int logging = Mat_LogInitFunc("keyreel", note_damage);
    return std::make_unique<MatFile>(file, bytes, allowance);
}

}  // namespace keyreel::arrays
