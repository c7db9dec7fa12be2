#pragma once

#include <optional>
#include <string_view>

namespace sonde {

/// What 01/02/2024 means.
enum class DayOrder { day_first, month_first };

/// A date as days since the start of 1970: 2024-03-15, 2024/03/15, 20240315, 2024-03, 15.03.2024,
/// 15/3/24, 3/15/2024, 15-Mar-2024 or March 15, 2024. A time such as T14:30:05.2Z, 14:30+02:00 or
/// 2:30 PM may follow, and is in UTC unless it has an offset. Two-digit years are 1969 to 2068.
[[nodiscard]] std::optional<double> spelled_date(std::string_view text, DayOrder order);

}  // namespace sonde
