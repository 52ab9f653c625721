#include "tests/support/known_answers.hpp"

#include <filesystem>
#include <fstream>

namespace testing_support {

std::string data_file(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "data" / name;
}

nlohmann::json known_answers(const std::string& operation) {
  std::ifstream file(data_file("known-answers.json"));
  return nlohmann::json::parse(file).at(operation);
}

double to_double(const nlohmann::json& value) {
  return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

}  // namespace testing_support
