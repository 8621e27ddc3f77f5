// Making, freeing and asking about windows.
#include "mpi/collectives/checking.hpp"
#include "mpi/environment/attributes.hpp"
#include "mpi/environment/info.hpp"
#include "mpi/groups/agreement.hpp"
#include "mpi/windows/access.hpp"

namespace toroid::mpi {
namespace {

void attach(Call& call, Window& window, void* base, MPI_Aint size) {
  const auto bytes = static_cast<std::size_t>(size);
  window.attachments.add(
      new Window::Attachment{{}, nullptr, {reinterpret_cast<std::uintptr_t>(base), bytes}});
  if (call.engine().job().paging.paged && bytes != 0) {
    hal::pin(base, bytes);
  }
}

void detach(Call& call, const Window::Attachment* attachment) {
  const Extent& memory = attachment->memory;
  if (call.engine().job().paging.paged && memory.bytes != 0) {
    hal::unpin(memory_at(memory.address), static_cast<std::size_t>(memory.bytes));
  }
  delete attachment;
}

bool owns_memory(const Window& window) {
  return (window.flavour == MPI_WIN_FLAVOR_ALLOCATE || window.flavour == MPI_WIN_FLAVOR_SHARED) &&
         window.size != 0;
}

/// Null if the call fails.
Window* open(Call& call, MPI_Comm comm, MPI_Info info, int flavour, void* base, MPI_Aint size,
             int unit, MPI_Win* handle) {
  Communicator& parent = call.intracommunicator(comm);
  call.hints(info);
  call.require(size >= 0, MPI_ERR_SIZE, "size", size, "0 or more");
  call.require(unit > 0, MPI_ERR_DISP, "disp_unit", unit, "1 or more");
  call.require(flavour != MPI_WIN_FLAVOR_SHARED || parent.members().size == 1, MPI_ERR_RMA_SHARED,
               "ranks share no memory, so comm must have only one");
  if (!call.require_pointer(handle, "win") || call.failed()) {
    return nullptr;
  }
  compare_calls(call, parent, {}, true);
  auto& window = *new Window;
  *handle = call.library().windows.issue(window);
  window.errors =
      static_cast<ErrorHandler*>(call.library().error_handlers.find(MPI_ERRORS_ARE_FATAL));
  window.flavour = flavour;
  window.size = size;
  window.unit = unit;
  window.base = owns_memory(window) ? hal::allocate(static_cast<std::size_t>(size)) : base;
  if (flavour != MPI_WIN_FLAVOR_DYNAMIC) {
    attach(call, window, window.base, size);
  }
  window.comm = child_of(parent, parent.local.get(), parent.local.get());
  window.comm->open(agree_on_context(call, parent));
  start_serving(call, window);
  synchronise(call, parent);
  return &window;
}

int allocate(const char* name, int flavour, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
             void* baseptr, MPI_Win* handle) {
  Call call{name};
  call.communicator(comm);
  call.require_pointer(baseptr, "baseptr");
  const Window* const window = open(call, comm, info, flavour, nullptr, size, unit, handle);
  return window != nullptr ? call.give(static_cast<void**>(baseptr), "baseptr", window->base)
                           : call.result();
}

Window* window_of_flavour(Call& call, MPI_Win handle, int flavour, const char* complaint) {
  Window* const window = window_for(call, handle);
  return window != nullptr &&
                 call.require(window->flavour == flavour, MPI_ERR_RMA_FLAVOR, complaint)
             ? window
             : nullptr;
}

}  // namespace

Target& Targets::operator[](std::uint32_t member) {
  if (Target* const known = find(member)) {
    return *known;
  }
  if (++count_ > buckets_.size()) {
    for (const Array<List<Target>> old =
             std::exchange(buckets_, Array<List<Target>>{2 * buckets_.size()});
         List<Target> & bucket : old) {
      while (!bucket.empty()) {
        Target& moved = bucket.pop_front();
        bucket_of(moved.member).push_back(moved);
      }
    }
  }
  Target& target = bucket_of(member).add(new Target);
  target.member = member;
  return target;
}

const Extent* Window::attached_at(std::uint64_t first, std::uint64_t length) const {
  const Attachment* const found =
      attachments.find([&](const Attachment& each) { return each.memory.holds(first, length); });
  return found != nullptr ? &found->memory : nullptr;
}

Window* window_for(Call& call, MPI_Win handle) {
  auto* const window =
      call.find<Window>(call.library().windows, handle, MPI_ERR_WIN, "win", "a window");
  call.report_to(window);
  return window;
}

extern "C" {

int MPI_Win_create(void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* win) {
  Call call{"MPI_Win_create"};
  call.communicator(comm);
  call.require(size <= 0 || base != nullptr, MPI_ERR_BASE,
               "base is a null pointer, and size is not 0");
  open(call, comm, info, MPI_WIN_FLAVOR_CREATE, base, size, disp_unit, win);
  return call.result();
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win* win) {
  Call call{"MPI_Win_create_dynamic"};
  open(call, comm, info, MPI_WIN_FLAVOR_DYNAMIC, MPI_BOTTOM, 0, 1, win);
  return call.result();
}

int MPI_Win_allocate(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr,
                     MPI_Win* win) {
  return allocate("MPI_Win_allocate", MPI_WIN_FLAVOR_ALLOCATE, size, disp_unit, info, comm, baseptr,
                  win);
}

int MPI_Win_allocate_shared(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                            void* baseptr, MPI_Win* win) {
  return allocate("MPI_Win_allocate_shared", MPI_WIN_FLAVOR_SHARED, size, disp_unit, info, comm,
                  baseptr, win);
}

int MPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* baseptr) {
  Call call{"MPI_Win_shared_query"};
  if (const Window* const window =
          window_of_flavour(call, win, MPI_WIN_FLAVOR_SHARED, "win is not a shared window")) {
    call.member(window->comm->members(), rank == MPI_PROC_NULL ? 0 : rank, "rank");
    call.give(size, "size", window->size);
    call.give(disp_unit, "disp_unit", window->unit);
    call.give(static_cast<void**>(baseptr), "baseptr", window->base);
  }
  return call.result();
}

int MPI_Win_attach(MPI_Win win, void* base, MPI_Aint size) {
  Call call{"MPI_Win_attach"};
  Window* const window =
      window_of_flavour(call, win, MPI_WIN_FLAVOR_DYNAMIC, "win is not a dynamic window");
  if (call.require(size >= 0, MPI_ERR_SIZE, "size", size, "0 or more") && window != nullptr) {
    attach(call, *window, base, size);
  }
  return call.result();
}

int MPI_Win_detach(MPI_Win win, const void* base) {
  Call call{"MPI_Win_detach"};
  if (Window* const window =
          window_of_flavour(call, win, MPI_WIN_FLAVOR_DYNAMIC, "win is not a dynamic window")) {
    const Window::Attachment* const attachment = window->attachments.take(
        [&](const Window::Attachment& each) { return memory_at(each.memory.address) == base; });
    if (call.require(attachment != nullptr, MPI_ERR_RMA_ATTACH, "no memory is attached at base")) {
      detach(call, attachment);
    }
  }
  return call.result();
}

int MPI_Win_free(MPI_Win* win) {
  Call call{"MPI_Win_free"};
  Window* const window = window_for(call, call.handle_at(win, "win"));
  if (window == nullptr ||
      !call.require(window->locks_held == 0 && window->lock_on_all == Lock::none &&
                        !window->accessed && !window->exposed_to,
                    MPI_ERR_RMA_SYNC, "an epoch is still open on the window")) {
    return call.result();
  }
  delete_attributes(call, *window);
  if (call.failed()) {
    return call.result();
  }
  compare_calls(call, *window->comm, {}, true);
  flush_all(call, *window);
  synchronise(call, *window->comm);
  stop_serving(call, *window);
  while (!window->attachments.empty()) {
    detach(call, &window->attachments.pop_front());
  }
  if (owns_memory(*window)) {
    hal::release(window->base, static_cast<std::size_t>(window->size));
  }
  return call.free(window, win, MPI_ERR_WIN);
}

int MPI_Win_get_group(MPI_Win win, MPI_Group* group) {
  Call call{"MPI_Win_get_group"};
  const Window* const window = window_for(call, win);
  return window != nullptr
             ? call.give_handle(group, "group", call.library().groups, window->comm->local.get())
             : call.result();
}

// No hint has any effect, so none is kept.
int MPI_Win_set_info(MPI_Win win, MPI_Info info) {
  Call call{"MPI_Win_set_info"};
  window_for(call, win);
  call.hints(info);
  return call.result();
}

int MPI_Win_get_info(MPI_Win win, MPI_Info* info_used) {
  Call call{"MPI_Win_get_info"};
  window_for(call, win);
  return call.give_handle(info_used, "info_used", call.library().infos, new Info);
}

}  // extern "C"
}  // namespace toroid::mpi
