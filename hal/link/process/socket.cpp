#include "link/socket.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace toroid::link {
namespace {

OpenSocket open_at(const sockaddr* address, socklen_t length, SocketUse use) {
  const int descriptor = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (address->sa_family != AF_UNIX) {
    // Frames are small, and each is awaited. Accepted sockets inherit this.
    const int on = 1;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  }
  const bool ready =
      descriptor >= 0 && (use == SocketUse::connect ? connect(descriptor, address, length) == 0
                                                    : bind(descriptor, address, length) == 0 &&
                                                          listen(descriptor, SOMAXCONN) == 0);
  if (ready) {
    return {descriptor, nullptr};
  }
  const char* const failure = strerrordesc_np(errno);
  close(descriptor);
  return {-1, failure};
}

OpenSocket open_path(const char* path, SocketUse use) {
  sockaddr_un address{AF_UNIX, {}};
  if (std::strlen(path) >= sizeof address.sun_path) {
    return {-1, "the path is too long for a socket"};
  }
  std::memcpy(address.sun_path, path, std::strlen(path));
  return open_at(reinterpret_cast<const sockaddr*>(&address), sizeof address, use);
}

}  // namespace

OpenSocket open_socket(const char* address, SocketUse use) {
  if (address[0] == '/') {
    return open_path(address, use);
  }
  std::array<char, NI_MAXHOST> host{};
  const char* const colon = std::strrchr(address, ':');
  if (colon == nullptr || static_cast<std::size_t>(colon - address) >= host.size()) {
    return {-1, "it is neither a whole path nor HOST:PORT"};
  }
  std::memcpy(host.data(), address, static_cast<std::size_t>(colon - address));

  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.data(), colon + 1, &hints, &found); error != 0) {
    return {-1, gai_strerror(error)};
  }
  OpenSocket result{-1, nullptr};
  for (const addrinfo* each = found; each != nullptr && result.descriptor < 0;
       each = each->ai_next) {
    result = open_at(each->ai_addr, each->ai_addrlen, use);
  }
  freeaddrinfo(found);
  return result;
}

}  // namespace toroid::link
