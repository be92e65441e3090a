#include <fmt/format.h>
#include <array>

#include "arrays/formats.hpp"
#include "arrays/hdf5.hpp"

namespace keyreel::arrays {
namespace {

constexpr const char* elsewhere = "lies in another file, and keyreel opens only the one named";

class Hdf5Node final : public Node {
public:
    Hdf5Node(std::string where, hid_t object, std::shared_ptr<Allowance> allowance)
        : Node(std::move(where)), object_(object), allowance_(std::move(allowance)) {
        check(object);
    }

    [[nodiscard]] std::vector<std::string> names() const override {
        std::vector<std::string> found;
        if (!is_group()) return found;
        const auto add = [](hid_t, const char* name, const H5L_info2_t*, void* data) {
            auto& list = *static_cast<std::vector<std::string>*>(data);
            list.emplace_back(name);
            return list.size() > most_members ? H5_ITER_STOP : H5_ITER_CONT;
        };
        check(H5Literate2(object_, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &found));
        check_member_count(found.size());
        return found;
    }

    [[nodiscard]] NodePtr find(const std::string& name) const override {
        if (!is_group()) return nullptr;
        // A soft link may lead to an external one, so the refusal is where links are followed.
        bool leaves_file = false;
        const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t,
                               void* flag) {
            *static_cast<bool*>(flag) = true;
            return -1;
        };
        const Handle access(H5Pcreate(H5P_LINK_ACCESS));
        check(H5Pset_elink_cb(access, refuse, &leaves_file));
        if (check(H5Lexists(object_, name.c_str(), access)) == 0) return nullptr;
        const hid_t member = H5Oopen(object_, name.c_str(), access);
        if (leaves_file) fail(name + ": " + elsewhere);
        return child(place() + ": " + name, member);
    }

    [[nodiscard]] std::vector<NodePtr> items() const override {
        std::vector<NodePtr> found;
        if (H5Tequal(stored_type(), H5T_STD_REF_OBJ) <= 0) {  // A struct with one element.
            check(H5Iinc_ref(object_));
            found.push_back(child(place(), object_));
            return found;
        }
        const std::size_t count = allowance_->take(shape(), *this);
        check_member_count(count);
        std::vector<hobj_ref_t> references(count);
        read(H5T_STD_REF_OBJ, references.data());
        for (const hobj_ref_t& reference : references) {
            found.push_back(child(fmt::format("{}({})", place(), found.size() + 1),
                                  H5Rdereference2(object_, H5P_DEFAULT, H5R_OBJECT, &reference)));
        }
        return found;
    }

    [[nodiscard]] Array numbers() const override {
        const Handle type = stored_type();
        const H5T_class_t kind = H5Tget_class(type);
        // NumPy's booleans are stored as an enumeration.
        const bool is_number = kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
        if (!is_number || H5Tget_size(type) > sizeof(long double)) fail("does not hold numbers");
        Array array{.shape = shape()};
        array.values.resize(allowance_->take(array.shape, *this));
        read(H5T_NATIVE_DOUBLE, array.values.data());
        return array;
    }

    [[nodiscard]] std::string text() const override {
        constexpr std::size_t longest = 4096;
        const Handle type = stored_type();
        if (H5Tget_class(type) != H5T_STRING) return text_of_codes(*this);
        if (allowance_->take(shape(), *this) != 1 || H5Tget_size(type) > longest) {
            fail("is not one short text");
        }
        if (H5Tis_variable_str(type) > 0) {
            char* letters = nullptr;
            read(type, static_cast<void*>(&letters));
            const std::unique_ptr<char, decltype(&H5free_memory)> owner(letters, H5free_memory);
            return letters != nullptr ? letters : "";
        }
        std::array<char, longest + 1> letters{};
        read(type, letters.data());
        return letters.data();
    }

private:
    std::int64_t check(std::int64_t result) const {  // NOLINT(modernize-use-nodiscard)
        if (result < 0) fail("is damaged");
        return result;
    }

    void check_member_count(std::size_t count) const {
        if (count > most_members) fail(fmt::format("has over {} members", most_members));
    }

    [[nodiscard]] NodePtr child(std::string where, hid_t object) const {
        return std::make_unique<Hdf5Node>(std::move(where), object, allowance_);
    }

    [[nodiscard]] bool is_group() const { return H5Iget_type(object_) == H5I_GROUP; }

    [[nodiscard]] Handle stored_type() const {
        if (H5Iget_type(object_) != H5I_DATASET) fail("is not an array");
        return Handle(check(H5Dget_type(object_)));
    }

    /// Refuses what would make HDF5 open another file or load a plug-in.
    void check_storage() const {
        const Handle storage(check(H5Dget_create_plist(object_)));
        if (H5Pget_layout(storage) == H5D_VIRTUAL || H5Pget_external_count(storage) != 0) {
            fail(elsewhere);
        }
        for (int index = 0; index < H5Pget_nfilters(storage); ++index) {
            const H5Z_filter_t filter =
                H5Pget_filter2(storage, index, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
            if (filter >= H5Z_FILTER_RESERVED) {
                fail("is compressed by a plug-in, such as lzf; store it plain or with gzip");
            }
        }
        if (H5Pget_layout(storage) == H5D_CHUNKED) {  // A chunk is unpacked whole.
            std::array<hsize_t, H5S_MAX_RANK> sides{};
            const auto rank = check(H5Pget_chunk(storage, sides.size(), sides.data()));
            Allowance(*allowance_)
                .take(std::vector<std::size_t>(sides.begin(), sides.begin() + rank), *this);
        }
    }

    [[nodiscard]] std::vector<std::size_t> shape() const {
        check_storage();  // First, since a virtual array asks its files for its size.
        const Handle space(check(H5Dget_space(object_)));
        if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
        std::array<hsize_t, H5S_MAX_RANK> sides{};
        const auto rank = check(H5Sget_simple_extent_dims(space, sides.data(), nullptr));
        return {sides.begin(), sides.begin() + rank};
    }

    void read(hid_t type, void* values) const {
        check(H5Dread(object_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    }

    Handle object_;
    std::shared_ptr<Allowance> allowance_;
};

}  // namespace

NodePtr open_hdf5(const std::filesystem::path& file, Allowance allowance) {
    silence_hdf5();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_fapl_sec2(access);  // Other drivers open further files.
    H5Pset_file_locking(access, false, true);
    const Handle opened(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access));
    if (opened < 0) {
        throw InputError(file.string() + (H5Fis_accessible(file.c_str(), access) > 0
                                              ? ": is truncated or damaged"
                                              : ": not an HDF5 or MATLAB file"));
    }
    return std::make_unique<Hdf5Node>(file, H5Gopen2(opened, "/", H5P_DEFAULT),
                                      std::make_shared<Allowance>(allowance));
}

}  // namespace keyreel::arrays
