#include <gmock/gmock.h>

namespace {

struct Sensor {
  MOCK_METHOD(int, read, (const std::string& channel));
};

TEST(Passing, MatchesByRegularExpression) {
  Sensor sensor;
  EXPECT_CALL(sensor, read(testing::MatchesRegex("adc[0-9]+"))).WillOnce(testing::Return(7));
  SCOPED_TRACE("which is kept under a thread's key");
  EXPECT_EQ(sensor.read("adc12"), 7);
}

TEST(Passing, CapturesOutput) {
  testing::internal::CaptureStdout();
  std::printf("captured");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "captured");
}

TEST(Failing, MissesACall) {
  Sensor sensor;
  EXPECT_CALL(sensor, read("adc0"));
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
