// pthread_atfork takes no argument, so the list of sockets is the agent's one process-wide state.
#include "server/socket.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

namespace porthole {
namespace {

/// 0 unless the descriptor is an open socket.
unsigned long socket_inode(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

struct Registry {
  Registry() {
    pthread_atfork([] { instance().lock(); }, [] { instance().unlock(); },
                   [] { instance().close_all_in_child(); });
  }

  static Registry& instance() {
    static Registry& registry = *new Registry;  // A host may fork while it exits.
    return registry;
  }

  void close_all_in_child() {
    for (const auto& [inode, descriptor] : sockets) {
      // Beast closes sockets itself, and the host may have been given the number since.
      if (socket_inode(descriptor) == inode) close(descriptor);
    }
    unlock();
  }

  void lock() {
    opening.lock();
    mutex.lock();
  }
  void unlock() {
    mutex.unlock();
    opening.unlock();
  }

  std::mutex opening;
  std::mutex mutex;
  std::map<unsigned long, int> sockets;
};

}  // namespace

std::unique_lock<std::mutex> CloseOnFork::hold_off_forks() {
  return std::unique_lock(Registry::instance().opening);
}

CloseOnFork::CloseOnFork(int descriptor) : inode_(socket_inode(descriptor)) {
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  if (inode_ != 0) registry.sockets[inode_] = descriptor;
}

CloseOnFork::~CloseOnFork() {
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  registry.sockets.erase(inode_);
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace porthole
