#include <kirac/core/runtime.hpp>

#include <gtest/gtest.h>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const kirac::Runtime runtime;
  return RUN_ALL_TESTS();
}
