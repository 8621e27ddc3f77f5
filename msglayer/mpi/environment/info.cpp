#include "mpi/environment/info.hpp"

#include "mpi/base/call.hpp"

namespace toroid::mpi {
namespace {

Info* info_for(Call& call, MPI_Info handle) {
  return call.find<Info>(call.library().infos, handle, MPI_ERR_INFO, "info", "an info object");
}

/// `most` does not count the closing 0.
void require_text(Call& call, const char* text, const char* argument, std::size_t most, int code) {
  if (call.require_pointer(text, argument) &&
      (*text == '\0' ? code == MPI_ERR_INFO_KEY : copy_text(text, most + 2).size() > most + 1)) {
    call.fail(code, "%s: %s must have 1 to %zu characters", argument, most);
  }
}

/// Null if there is no such key, or the call fails.
Info::Entry* entry_for(Call& call, const Info* info, const char* key) {
  require_text(call, key, "key", MPI_MAX_INFO_KEY, MPI_ERR_INFO_KEY);
  return call.failed() ? nullptr : info->find(key);
}

}  // namespace

Info::Entry* Info::find(const char* key) const {
  return entries.find([&](const Entry& each) { return same_text(each.key.data(), key); });
}

void Info::set(const char* key, const char* value) {
  Entry* entry = find(key);
  if (entry == nullptr) {
    entry = new Entry;
    entry->key = copy_text(key, SIZE_MAX);
    entries.push_back(*entry);
  }
  entry->value = copy_text(value, SIZE_MAX);
}

extern "C" {

int MPI_Info_create(MPI_Info* info) {
  Call call{"MPI_Info_create"};
  return call.give_handle(info, "info", call.library().infos, new Info);
}

int MPI_Info_dup(MPI_Info info, MPI_Info* newinfo) {
  Call call{"MPI_Info_dup"};
  const Info* const original = info_for(call, info);
  auto* const copy = new Info;
  if (original != nullptr) {
    for (const Info::Entry& entry : original->entries) {
      copy->set(entry.key.data(), entry.value.data());
    }
  }
  return call.give_handle(newinfo, "newinfo", call.library().infos, copy);
}

int MPI_Info_free(MPI_Info* info) {
  Call call{"MPI_Info_free"};
  return call.free(info_for(call, call.handle_at(info, "info")), info, MPI_ERR_INFO);
}

int MPI_Info_set(MPI_Info info, const char* key, const char* value) {
  Call call{"MPI_Info_set"};
  Info* const object = info_for(call, info);
  require_text(call, key, "key", MPI_MAX_INFO_KEY, MPI_ERR_INFO_KEY);
  require_text(call, value, "value", MPI_MAX_INFO_VAL, MPI_ERR_INFO_VALUE);
  if (!call.failed()) {
    object->set(key, value);
  }
  return call.result();
}

int MPI_Info_delete(MPI_Info info, const char* key) {
  Call call{"MPI_Info_delete"};
  Info* const object = info_for(call, info);
  const Info::Entry* const entry = entry_for(call, object, key);
  if (entry == nullptr) {
    return call.fail(MPI_ERR_INFO_NOKEY, "%s: there is no key \"%s\"", key);
  }
  delete object->entries.take([&](const Info::Entry& each) { return &each == entry; });
  return MPI_SUCCESS;
}

int MPI_Info_get(MPI_Info info, const char* key, int valuelen, char* value, int* flag) {
  Call call{"MPI_Info_get"};
  const std::size_t room = call.count(valuelen, "valuelen") + 1;
  call.require_pointer(value, "value");
  const Info::Entry* const entry = entry_for(call, info_for(call, info), key);
  if (entry != nullptr) {
    write_text(entry->value.data(), value, room);
  }
  return call.give(flag, "flag", entry != nullptr);
}

int MPI_Info_get_valuelen(MPI_Info info, const char* key, int* valuelen, int* flag) {
  Call call{"MPI_Info_get_valuelen"};
  const Info::Entry* const entry = entry_for(call, info_for(call, info), key);
  if (entry != nullptr) {
    call.give(valuelen, "valuelen", entry->value.size() - 1);
  }
  return call.give(flag, "flag", entry != nullptr);
}

int MPI_Info_get_nkeys(MPI_Info info, int* nkeys) {
  Call call{"MPI_Info_get_nkeys"};
  const Info* const object = info_for(call, info);
  int keys = 0;
  if (object != nullptr) {
    for ([[maybe_unused]] const Info::Entry& entry : object->entries) {
      ++keys;
    }
  }
  return call.give(nkeys, "nkeys", keys);
}

int MPI_Info_get_nthkey(MPI_Info info, int n, char* key) {
  Call call{"MPI_Info_get_nthkey"};
  const Info* const object = info_for(call, info);
  int passed = 0;
  const Info::Entry* const entry =
      object != nullptr ? object->entries.find([&](const Info::Entry&) { return passed++ == n; })
                        : nullptr;
  if (call.require(entry != nullptr, MPI_ERR_ARG, "n", n, "the number of a key") &&
      call.require_pointer(key, "key")) {
    write_text(entry->key.data(), key, MPI_MAX_INFO_KEY + 1);
  }
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
