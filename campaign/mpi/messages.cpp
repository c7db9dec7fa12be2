#include "sonde/campaign/mpi/messages.h"

#include <dlfcn.h>
#include <oneapi/tbb/info.h>
#include <sched.h>

#include <cstring>
#include <stdexcept>
#include <tuple>
#include <type_traits>

#include "sonde/core/file.h"
#include "sonde/store/provenance.h"

namespace sonde::mpi {
namespace {

/// Structured bindings stop compiling when a member is added, so none can be forgotten.
template <class T>
auto members_of(T& value) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, Trial>) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q] = value;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
  } else if constexpr (std::is_same_v<Plain, MoveRecord>) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l] = value;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l);
  } else if constexpr (std::is_same_v<Plain, Greeting>) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = value;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k);
  } else if constexpr (std::is_same_v<Plain, Directive>) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else if constexpr (std::is_same_v<Plain, Report>) {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  } else {
    auto& [a, b] = value;
    return std::tie(a, b);
  }
}

template <class T>
concept Flat = std::is_trivially_copyable_v<T>;

template <class T>
concept FlatList = std::ranges::contiguous_range<T> && Flat<typename T::value_type>;

struct Packer {
  template <class T>
  void put(const T& value) {
    if constexpr (Flat<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (FlatList<T>) {
      put(value.size());
      bytes.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) {
        put(item);
      }
    } else if constexpr (std::is_same_v<T, std::optional<Answer>>) {
      put(value ? value->index() : std::variant_npos);
      if (value) {
        std::visit([&](const auto& answer) { put(answer); }, *value);
      }
    } else {
      std::apply([&](const auto&... member) { (put(member), ...); }, members_of(value));
    }
  }

  std::string bytes;
};

struct Unpacker {
  template <class T>
  void get(T& value) {
    if constexpr (Flat<T>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (FlatList<T>) {
      const auto size = next<std::size_t>();
      const std::string_view items = take(size * sizeof(typename T::value_type));
      value.resize(size);
      items.copy(reinterpret_cast<char*>(value.data()), items.size());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto left = next<std::size_t>(); left > 0; --left) {
        get(value[next<typename T::key_type>()]);
      }
    } else if constexpr (std::ranges::range<T>) {
      value.resize(next<std::size_t>());
      for (auto& item : value) {
        get(item);
      }
    } else if constexpr (std::is_same_v<T, std::optional<Answer>>) {
      if (const auto kind = next<std::size_t>(); kind != std::variant_npos) {
        value = kind == 0 ? Answer(next<double>()) : Answer(next<std::string>());
      }
    } else {
      std::apply([&](auto&... member) { (get(member), ...); }, members_of(value));
    }
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  std::string_view take(std::size_t size) {
    if (size > bytes.size()) {
      throw std::runtime_error("a message between ranks was cut short");
    }
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }

  std::string_view bytes;
};

}  // namespace

template <class T>
std::string pack(const T& value) {
  Packer packer;
  packer.bytes.reserve(1000);  // Most missions need no more.
  packer.put(value);
  return std::move(packer.bytes);
}

template <class T>
T unpack(std::string_view bytes) {
  return Unpacker{bytes}.next<T>();
}

template std::string pack(const Greeting&);
template std::string pack(const Directive&);
template std::string pack(const Report&);
template std::string pack(const Trial&);
template Greeting unpack(std::string_view);
template Directive unpack(std::string_view);
template Report unpack(std::string_view);
template Trial unpack(std::string_view);

const std::string& own_build() {
  static const std::string hash = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&own_build), &library);
    return sha256(read_file(library.dli_fname, 4096));
  }();
  return hash;
}

bool is_from_own_build(std::string_view greeting) {
  return Unpacker{greeting}.next<std::string>() == own_build();
}

Greeting greeting_of(const Study& study, std::size_t threads) {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  Greeting greeting{.build = own_build(),
                    .host = host_name(),
                    .cpus = {reinterpret_cast<const char*>(&cpus), sizeof cpus},
                    .cores = static_cast<std::size_t>(tbb::info::default_concurrency()),
                    .threads = threads,
                    .study = study.resolved,
                    .seed = study.seed,
                    .trials = study.trials};
  for (const InputFile& input : study.inputs) {
    greeting.input_names.push_back(input.name);
    greeting.input_sha256.push_back(input.sha256);
  }
  return greeting;
}

}  // namespace sonde::mpi
