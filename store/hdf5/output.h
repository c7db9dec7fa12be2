#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string_view>
#include <system_error>

#include "sonde/core/error.h"
#include "sonde/store/hdf5/header_attributes.h"

namespace sonde::hdf5 {

/// Throws InputError if the file exists, and is neither Sonde's results nor empty.
inline void check_replaceable(const std::filesystem::path& file) {
  const auto is_results = [&] {
    try {
      return has_header(open_file(file, Access::read));
    } catch (const Error&) {
      return false;
    }
  };
  if (exists(file) && !is_empty(file) && !is_results()) {
    throw InputError({file},
                     "this file cannot be read as Sonde's results, so it is never replaced. Name "
                     "another with --out, or remove it");
  }
}

/// Words a failure in terms of the user's file, not the hidden ones.
void explaining_failure(const std::filesystem::path& file, const auto& action) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("{}: cannot write results: {}", file.string(), cause));
  };
  try {
    action();
  } catch (const Error& error) {
    throw failure(error.what());
  } catch (const std::system_error& error) {
    throw failure(error.code().message());
  }
}

}  // namespace sonde::hdf5
