#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/matrix.hpp"
#include "keyreel/error.hpp"

// HDF5 and MATLAB files. Their libraries are slow to load, so this is a module's interface.

namespace keyreel::arrays {

/// No array that is read has more values.
inline constexpr std::size_t most_values = std::size_t{1} << 27;

/// Numbers of any stored type.
struct Array {
    /// The last dimension runs fastest, so MATLAB's come in reverse.
    std::vector<std::size_t> shape;
    std::vector<double> values;
};

class Node;
using NodePtr = std::unique_ptr<const Node>;

/// A file, a group or struct in it, or an array. It keeps the file open, for one thread. Nothing
/// that the file says is trusted, and no other file is opened. Every call throws InputError.
class Node {
public:
    /// `place` starts messages: "FILE" or "FILE: video_1: picks".
    explicit Node(std::string place) : place_(std::move(place)) {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    virtual ~Node() = default;

    /// Of an HDF5 group's members. Anything else has none.
    [[nodiscard]] virtual std::vector<std::string> names() const { return {}; }

    /// A member, a variable or a struct's field. Null if there is none.
    [[nodiscard]] virtual NodePtr find(const std::string& name) const = 0;

    /// A field's value in each element of a MATLAB struct array.
    [[nodiscard]] virtual std::vector<NodePtr> items() const = 0;

    [[nodiscard]] virtual Array numbers() const = 0;
    [[nodiscard]] virtual std::string text() const = 0;

    /// A member that must be there.
    [[nodiscard]] NodePtr at(const std::string& name) const {
        NodePtr member = find(name);
        if (!member) fail("has no '" + name + "'");
        return member;
    }

    [[nodiscard]] const std::string& place() const { return place_; }
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(place_ + ": " + cause);
    }

private:
    std::string place_;
};

struct Library {
    static constexpr const char* module_name = "arrays";

    /// An HDF5 file, or a MATLAB file of version 5 or later. Throws InputError.
    NodePtr (*open)(const std::filesystem::path& file);

    /// The bytes of an HDF5 file with the arrays `features`, `time` and `names`.
    std::string (*hdf5_image)(const Matrix& features, std::span<const double> times,
                              std::span<const char* const> names);
};

}  // namespace keyreel::arrays
