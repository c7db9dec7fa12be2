#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sonde/store/hdf5/handle.h"

namespace sonde::hdf5 {

[[nodiscard]] bool has_attribute(const Handle& object, const char* name);

/// Each replaces any attribute of that name. An empty list is left out.
void write_attribute(const Handle& object, const char* name, std::uint64_t value);
void write_attribute(const Handle& object, const char* name, const std::string& value);
void write_attribute(const Handle& object, const char* name, std::span<const std::string> values);
void write_attribute(const Handle& object, const char* name, std::span<const double> values);

void read_attribute(const Handle& object, const char* name, std::uint64_t& value);
void read_attribute(const Handle& object, const char* name, std::string& value);
void read_attribute(const Handle& object, const char* name, std::vector<std::string>& values);
void read_attribute(const Handle& object, const char* name, std::vector<double>& values);

/// Copies and frees the variable-length texts that a read allocated.
[[nodiscard]] std::vector<std::string> take_texts(std::span<char* const> texts);

}  // namespace sonde::hdf5
