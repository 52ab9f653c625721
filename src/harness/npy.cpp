#include "harness/npy.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <string_view>
#include <utility>

#include "harness/random.hpp"
#include "harness/whole_file.hpp"

namespace harness {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t header_alignment = 64;
constexpr std::size_t longest_header = 65535;

/// The text after `'key':` in a header, less leading spaces. Empty if the key is missing.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(join("'", key, "'")));
  if (colon == std::string_view::npos) return {};
  return header.substr(std::min(header.find_first_not_of(' ', colon + 1), header.size()));
}

ElementType parse_type(std::string_view text, const std::string& path) {
  const std::string_view name = text.substr(0, text.find('\'', 1) + 1);
  const auto is_one_of = [&](std::size_t at, std::string_view choices) {
    return choices.find(name[at]) != std::string_view::npos;
  };
  require(name.size() == 5 && is_one_of(1, "<|") && is_one_of(2, "fiub") && is_one_of(3, "1248"),
          path, ": the element type ", name, " is not a little-endian number");
  return {name[2] == 'b' ? 'u' : name[2], static_cast<std::size_t>(name[3] - '0')};
}

std::vector<std::int64_t> parse_shape(std::string_view text, const std::string& path) {
  std::vector<std::int64_t> shape;
  require(text.substr(0, 1) == "(", path, ": the header has no shape");
  for (std::size_t at = 1;;) {
    at = text.find_first_not_of(", ", at);
    require(at != std::string_view::npos, path, ": the header's shape does not end");
    if (text[at] == ')') return shape;
    std::int64_t extent = -1;
    at = std::from_chars(&text[at], text.data() + text.size(), extent).ptr - text.data();
    require(extent >= 0, path, ": the header's shape is not a list of extents");
    shape.push_back(extent);
  }
}

std::string read_header(std::istream& file, const std::string& path) {
  std::string start(magic.size() + 2, '\0');
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  require(file && start.compare(0, magic.size(), magic) == 0, path, ": not an .npy file");
  const int length_bytes = start[magic.size()] == 1 ? 2 : 4;
  std::size_t length = 0;
  for (int i = 0; i < length_bytes; ++i) length |= static_cast<std::size_t>(file.get()) << (8 * i);
  require(file && length <= longest_header, path, ": the header is damaged");
  std::string header(length, '\0');
  file.read(header.data(), static_cast<std::streamsize>(length));
  require(!file.fail(), path, ": the file ends within its header");
  return header;
}

std::string make_header(const NpyLayout& layout) {
  std::string text =
      join("{'descr': '", layout.type.bytes == 1 ? '|' : '<', layout.type.name(),
           "', 'fortran_order': ", layout.fortran_order ? "True" : "False", ", 'shape': (");
  for (const std::int64_t extent : layout.shape) text += join(extent, ", ");
  text += "), }";
  const std::size_t preamble_bytes = magic.size() + 4;
  while ((preamble_bytes + text.size() + 1) % header_alignment != 0) text += ' ';
  text += '\n';
  return join(magic, '\1', '\0', static_cast<char>(text.size() % 256),
              static_cast<char>(text.size() / 256), text);
}

}  // namespace

std::int64_t NpyLayout::size() const {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  return count;
}

std::vector<std::int64_t> NpyLayout::strides() const {
  std::vector<std::int64_t> steps(shape.size());
  std::int64_t step = 1;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t axis = fortran_order ? i : shape.size() - 1 - i;
    steps[axis] = step;
    step *= std::max<std::int64_t>(shape[axis], 1);
  }
  return steps;
}

NpyFile::NpyFile(std::string path) : path_(std::move(path)) {
  std::ifstream file(path_, std::ios::binary);
  if (!file) throw InvalidInput(join(path_, ": ", std::strerror(errno)));
  const std::string header = read_header(file, path_);
  type = parse_type(value_of(header, "descr"), path_);
  shape = parse_shape(value_of(header, "shape"), path_);
  fortran_order = value_of(header, "fortran_order").substr(0, 4) == "True";

  data_offset_ = file.tellg();
  const std::int64_t present = std::int64_t{file.seekg(0, std::ios::end).tellg()} - data_offset_;
  auto claimed = static_cast<double>(type.bytes);
  for (const std::int64_t extent : shape) claimed *= static_cast<double>(extent);
  require(claimed <= static_cast<double>(present), path_, ": truncated; its header claims ",
          claimed, " bytes of data, and it has ", present);
}

void NpyFile::require_rank(std::size_t least, std::size_t most) const {
  require(least <= shape.size() && shape.size() <= most, path_, ": has rank ", shape.size(),
          ", not ", least == most ? join(least) : join(least, " to ", most));
}

void NpyFile::read_data(void* to) const {
  std::ifstream file(path_, std::ios::binary);
  file.seekg(data_offset_);
  file.read(static_cast<char*>(to), size() * static_cast<std::streamsize>(type.bytes));
  require(!file.fail(), path_, ": cannot read its data");
}

void write_nudged_copy(const NpyFile& file, const std::string& path, std::uint64_t seed) {
  const auto width = static_cast<std::int64_t>(file.type.bytes);
  std::vector<char> data(file.size() * width);
  file.read_data(data.data());
  const std::int64_t step = file.strides().at(0);
  Random random(seed);
  for (std::int64_t left = file.size() / 64 + 2; left > 0 && !data.empty(); --left) {
    const std::int64_t at = random.between(0, file.size() - 1);
    if (at / step % file.shape[0] + 1 == file.shape[0]) continue;
    std::copy_n(&data[(at + step) * width], width, &data[at * width]);
  }
  write_whole_file(path, [&](std::ostream& out) {
    out << make_header(file);
    out.write(data.data(), static_cast<std::streamsize>(data.size()));
  });
}

void write_npy(const std::string& path, const NpyLayout& layout, const DeviceBuffer& data) {
  write_whole_file(path, [&](std::ostream& file) {
    file << make_header(layout);
    const std::size_t bytes = static_cast<std::size_t>(layout.size()) * layout.type.bytes;
    std::vector<char> chunk(std::min(bytes, std::size_t{1} << 24U));
    for (std::size_t done = 0; done < bytes && file; done += chunk.size()) {
      const std::size_t length = std::min(chunk.size(), bytes - done);
      data.read(chunk.data(), length, done);
      file.write(chunk.data(), static_cast<std::streamsize>(length));
    }
  });
}

}  // namespace harness
