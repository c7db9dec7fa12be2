#include "sonde/store/hdf5/attributes.h"

#include <fmt/core.h>

namespace sonde::hdf5 {
namespace {

void write(const Handle& object, const char* name, hid_t type, const Handle& space,
           const void* data) {
  if (has_attribute(object, name)) {
    call(H5Adelete, object.id(), name);
  }
  const Handle attribute(H5Acreate2, object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  call(H5Awrite, attribute.id(), type, data);
}

template <class T>
std::vector<T> read(const Handle& object, const char* name, hid_t type) {
  const Handle attribute(H5Aopen, object, name, H5P_DEFAULT);
  const Handle space(H5Aget_space, attribute);
  std::vector<T> values(call(H5Sget_simple_extent_npoints, space.id()));
  call(H5Aread, attribute.id(), type, values.data());
  return values;
}

template <class T>
T only(const std::vector<T>& values, const char* name) {
  if (values.size() != 1) {
    throw Error(fmt::format("the attribute '{}' should hold one value", name));
  }
  return values.front();
}

}  // namespace

bool has_attribute(const Handle& object, const char* name) {
  return call(H5Aexists, object.id(), name) > 0;
}

void write_attribute(const Handle& object, const char* name, std::uint64_t value) {
  write(object, name, H5T_NATIVE_UINT64, Handle(H5Screate, H5S_SCALAR), &value);
}

void write_attribute(const Handle& object, const char* name, const std::string& value) {
  const char* text = value.c_str();
  write(object, name, text_type(H5T_VARIABLE).id(), Handle(H5Screate, H5S_SCALAR), &text);
}

void write_attribute(const Handle& object, const char* name, std::span<const std::string> values) {
  std::vector<const char*> texts;
  for (const std::string& value : values) {
    texts.push_back(value.c_str());
  }
  if (!texts.empty()) {
    write(object, name, text_type(H5T_VARIABLE).id(), list_space(texts.size()), texts.data());
  }
}

void write_attribute(const Handle& object, const char* name, std::span<const double> values) {
  if (!values.empty()) {
    write(object, name, H5T_NATIVE_DOUBLE, list_space(values.size()), values.data());
  }
}

void read_attribute(const Handle& object, const char* name, std::uint64_t& value) {
  value = only(read<std::uint64_t>(object, name, H5T_NATIVE_UINT64), name);
}

void read_attribute(const Handle& object, const char* name, std::string& value) {
  std::vector<std::string> values;
  read_attribute(object, name, values);
  value = only(values, name);
}

void read_attribute(const Handle& object, const char* name, std::vector<std::string>& values) {
  values.clear();
  if (has_attribute(object, name)) {
    values = take_texts(read<char*>(object, name, text_type(H5T_VARIABLE).id()));
  }
}

void read_attribute(const Handle& object, const char* name, std::vector<double>& values) {
  values = has_attribute(object, name) ? read<double>(object, name, H5T_NATIVE_DOUBLE)
                                       : std::vector<double>();
}

std::vector<std::string> take_texts(std::span<char* const> texts) {
  std::vector<std::string> copies;
  copies.reserve(texts.size());
  for (char* text : texts) {
    copies.emplace_back(text == nullptr ? "" : text);
    H5free_memory(text);
  }
  return copies;
}

}  // namespace sonde::hdf5
