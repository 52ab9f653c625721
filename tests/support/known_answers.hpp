#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace testing_support {

/// The path of a file of tests/data, whose copy lies beside the test binaries.
std::string data_file(const std::string& name);

/// The list of cases that known-answers.json has for `operation`.
nlohmann::json known_answers(const std::string& operation);

/// A JSON number, or one of the strings "nan", "-nan", "inf", "-inf" and "-0".
double to_double(const nlohmann::json& value);

}  // namespace testing_support
