#pragma once

// The little-endian .npy files that the solve binaries exchange with the script.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/device_array.hpp"
#include "harness/element_type.hpp"
#include "harness/errors.hpp"

namespace harness {

struct NpyLayout {
  /// Bool reads as u1.
  ElementType type;
  std::vector<std::int64_t> shape;
  /// Whether axis 0 is the contiguous one.
  bool fortran_order = false;

  std::int64_t size() const;
  /// In elements.
  std::vector<std::int64_t> strides() const;
};

/// A file whose header has been read and checked against its length. Errors are InvalidInput, and
/// name the file.
class NpyFile : public NpyLayout {
 public:
  explicit NpyFile(std::string path);

  const std::string& path() const { return path_; }

  template <class T>
  bool holds() const {
    return type == element_type_of<T>();
  }

  void require_rank(std::size_t least, std::size_t most) const;

  /// The elements in the order of the file.
  template <class T>
  std::vector<T> read() const {
    require(holds<T>(), path_, ": holds ", type.name(), ", not ", element_type_of<T>().name());
    require_memory(0, static_cast<double>(size()) * sizeof(T));
    std::vector<T> values(static_cast<std::size_t>(size()));
    read_data(values.data());
    return values;
  }

  /// Returns `visit(T{})` for the one of `Types` that the file holds.
  template <class First, class... Rest, class Visit>
  auto with_type(const Visit& visit) const {
    if (holds<First>()) return visit(First{});
    if constexpr (sizeof...(Rest) > 0) {
      return with_type<Rest...>(visit);
    } else {
      throw InvalidInput(join(path_, ": elements of type ", type.name(), " are not supported"));
    }
  }

  /// The same, whatever their type.
  void read_data(void* to) const;

 private:
  std::string path_;
  std::int64_t data_offset_ = 0;
};

/// Writes the first `layout.size()` elements of `data`, whole or not at all.
void write_npy(const std::string& path, const NpyLayout& layout, const DeviceBuffer& data);

/// Writes a copy of `file` in which about one element in 64 has the value of the next on axis 0.
/// That changes any answer, and keeps the data's range and any order that it has.
void write_nudged_copy(const NpyFile& file, const std::string& path, std::uint64_t seed);

}  // namespace harness
