#pragma once

#include <gmock/gmock.h>

#include "sonde/core/error.h"

/// Expects `statement` to throw an InputError whose message contains `text`.
#define EXPECT_REFUSED(statement, text)   \
  EXPECT_THAT([&] { (void)(statement); }, \
              ::testing::ThrowsMessage<::sonde::InputError>(::testing::HasSubstr(text)))
