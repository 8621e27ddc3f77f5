#include "hil/lines/serial_port.hpp"

#include <sys/file.h>
#include <termios.h>

#include <map>
#include <system_error>

namespace toroid::sim::hil {
namespace {

const std::map<std::uint32_t, speed_t>& speeds() {
  static const std::map<std::uint32_t, speed_t> all{
      {9600, B9600},       {19200, B19200},     {38400, B38400},     {57600, B57600},
      {115200, B115200},   {230400, B230400},   {460800, B460800},   {500000, B500000},
      {921600, B921600},   {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
      {3000000, B3000000}, {4000000, B4000000}};
  return all;
}

void require(bool done, const std::string& failure) {
  if (!done) {
    throw std::system_error(errno, std::generic_category(), failure);
  }
}

}  // namespace

std::vector<std::uint32_t> baud_rates() {
  std::vector<std::uint32_t> rates;
  for (const auto& [rate, speed] : speeds()) {
    rates.push_back(rate);
  }
  return rates;
}

Descriptor open_serial_port(const std::string& path, std::uint32_t baud) {
  const int number = open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  require(number >= 0, "cannot open " + path);
  Descriptor port{number};
  termios settings{};
  require(tcgetattr(number, &settings) == 0, path + " is not a serial device");
  require(flock(number, LOCK_EX | LOCK_NB) == 0, "another program is using " + path);

  cfmakeraw(&settings);
  settings.c_iflag &= ~tcflag_t{IXOFF | IXANY | INPCK};
  settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~tcflag_t{CSTOPB | CRTSCTS};
  require(cfsetspeed(&settings, speeds().at(baud)) == 0 &&
              tcsetattr(number, TCSANOW, &settings) == 0 && tcflush(number, TCIOFLUSH) == 0,
          "cannot set " + path + " to " + std::to_string(baud) + " baud");
  return port;
}

}  // namespace toroid::sim::hil
