// nlohmann-json is slow to compile: include this from few files.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace Accept {

using Json = nlohmann::json;

// Programs' text need not be valid UTF-8.
inline std::string json_text(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

// With JsonReader, lets one list of a struct's fields serve both directions.
struct JsonWriter {
  Json& json;

  template <class Value>
  void operator()(const char* key, const Value& value) const {
    json[key] = value;
  }
  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) const {
    json[key] = value ? Json(*value) : Json();
  }
};

// A key that is absent or null leaves the field as it is.
struct JsonReader {
  const Json& json;

  template <class Value>
  void operator()(const char* key, Value& value) const {
    if (has(key)) json[key].get_to(value);
  }
  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) const {
    if (has(key)) value = json[key].get<Value>();
  }
  bool has(const char* key) const { return json.contains(key) && !json[key].is_null(); }
};

}  // namespace Accept
