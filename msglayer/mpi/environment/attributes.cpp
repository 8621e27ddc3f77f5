// Every kind of handle is an int, so one set of functions serves all.
#include "mpi/environment/attributes.hpp"

#include "mpi/windows/window.hpp"

namespace toroid::mpi {

struct Keyval : Object {
  const Handles* kind = nullptr;
  MPI_Comm_copy_attr_function* copy = nullptr;
  MPI_Comm_delete_attr_function* discard = nullptr;
  void* extra_state = nullptr;
};

struct Attribute : Pooled {
  Attribute* next;
  Ref<Keyval> key;
  void* value;
};

namespace {

Keyval* keyval_for(Call& call, const Handles* kind, int handle) {
  auto* const key = call.find<Keyval>(call.library().keyvals, handle, MPI_ERR_KEYVAL, "keyval",
                                      "a key that the program made");
  call.require(key == nullptr || key->kind == kind, MPI_ERR_KEYVAL,
               "keyval is for another kind of object");
  return key;
}

Attribute** place_of(Annotated& object, const Keyval* key) {
  Attribute** place = &object.attributes;
  while (*place != nullptr && (*place)->key.get() != key) {
    place = &(*place)->next;
  }
  return place;
}

/// Returns whether the attribute is gone.
bool remove(Call& call, Annotated& object, Keyval& key) {
  const Attribute* const attribute = *place_of(object, &key);
  if (attribute != nullptr && key.discard != nullptr) {
    const int code = key.discard(object.handle, key.handle, attribute->value, key.extra_state);
    call.require_success(code, "an attribute's delete callback");
    if (code != MPI_SUCCESS) {
      return false;
    }
  }
  // The callback may have changed the list.
  Attribute** const place = place_of(object, &key);
  if (*place != nullptr) {
    delete std::exchange(*place, (*place)->next);
  }
  return true;
}

int create_keyval(const char* name, Handles Library::*kind, MPI_Comm_copy_attr_function* copy,
                  MPI_Comm_delete_attr_function* discard, int* handle, void* extra_state) {
  Call call{name};
  auto* const key = new Keyval;
  key->kind = &(call.library().*kind);
  key->copy = copy;
  key->discard = discard;
  key->extra_state = extra_state;
  return call.give_handle(handle, "keyval", call.library().keyvals, key);
}

int free_keyval(const char* name, Handles Library::*kind, int* handle) {
  Call call{name};
  Keyval* const key = keyval_for(call, &(call.library().*kind), call.handle_at(handle, "keyval"));
  // Libraries free a copy of the handle in the key's own delete callback.
  if (key != nullptr && key->handles == 0) {
    return call.give(handle, "keyval", MPI_KEYVAL_INVALID);
  }
  return call.free(key, handle, MPI_ERR_KEYVAL);
}

int delete_attribute(Call& call, Annotated* object, int handle) {
  const Ref<Keyval> key = call.failed() ? nullptr : keyval_for(call, object->table, handle);
  if (!call.failed()) {
    remove(call, *object, *key);
  }
  return call.result();
}

int set_attribute(Call& call, Annotated* object, int handle, void* value) {
  const Ref<Keyval> key = call.failed() ? nullptr : keyval_for(call, object->table, handle);
  if (!call.failed() && remove(call, *object, *key)) {
    object->attributes = new Attribute{{}, object->attributes, key, value};
  }
  return call.result();
}

int give_value(Call& call, const void* value, void* to, int* flag) {
  call.give(static_cast<void**>(to), "attribute_val", const_cast<void*>(value));
  return call.give(flag, "flag", true);
}

int get_attribute(Call& call, Annotated* object, int handle, void* to, int* flag) {
  const Keyval* const key = call.failed() ? nullptr : keyval_for(call, object->table, handle);
  const Attribute* const attribute = call.failed() ? nullptr : *place_of(*object, key);
  return attribute != nullptr ? give_value(call, attribute->value, to, flag)
                              : call.give(flag, "flag", false);
}

}  // namespace

void copy_attributes(Call& call, const Annotated& from, Annotated& to) {
  Attribute** end = &to.attributes;
  for (const Attribute* original = from.attributes; original != nullptr && !call.failed();
       original = original->next) {
    const Keyval& key = *original->key;
    void* value = nullptr;
    int copied = 0;
    if (key.copy != nullptr) {
      call.require_success(
          key.copy(from.handle, key.handle, key.extra_state, original->value, &value, &copied),
          "an attribute's copy callback");
    }
    if (copied != 0 && !call.failed()) {
      *end = new Attribute{{}, nullptr, original->key, value};
      end = &(*end)->next;
    }
  }
}

void delete_attributes(Call& call, Annotated& object) {
  while (object.attributes != nullptr && remove(call, object, *Ref{object.attributes->key})) {
  }
}

extern "C" {

int MPI_NULL_COPY_FN(int /*object*/, int /*keyval*/, void* /*extra_state*/, void* /*value_in*/,
                     void* /*value_out*/, int* flag) {
  *flag = 0;
  return MPI_SUCCESS;
}

int MPI_DUP_FN(int /*object*/, int /*keyval*/, void* /*extra_state*/, void* value_in,
               void* value_out, int* flag) {
  *static_cast<void**>(value_out) = value_in;
  *flag = 1;
  return MPI_SUCCESS;
}

int MPI_NULL_DELETE_FN(int /*object*/, int /*keyval*/, void* /*value*/, void* /*extra_state*/) {
  return MPI_SUCCESS;
}

int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function* copy_fn,
                           MPI_Comm_delete_attr_function* delete_fn, int* keyval,
                           void* extra_state) {
  return create_keyval("MPI_Comm_create_keyval", &Library::communicators, copy_fn, delete_fn,
                       keyval, extra_state);
}

int MPI_Comm_free_keyval(int* keyval) {
  return free_keyval("MPI_Comm_free_keyval", &Library::communicators, keyval);
}

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void* attribute_val) {
  Call call{"MPI_Comm_set_attr"};
  return set_attribute(call, &call.communicator(comm), keyval, attribute_val);
}

int MPI_Comm_get_attr(MPI_Comm comm, int keyval, void* attribute_val, int* flag) {
  Call call{"MPI_Comm_get_attr"};
  static constexpr std::array<int, 5> predefined{INT32_MAX, MPI_PROC_NULL, MPI_ANY_SOURCE, 1, 0};
  Communicator& object = call.communicator(comm);
  if (keyval >= MPI_TAG_UB && keyval <= MPI_APPNUM) {
    return give_value(call, &predefined[static_cast<std::size_t>(keyval - MPI_TAG_UB)],
                      attribute_val, flag);
  }
  if (keyval == MPI_UNIVERSE_SIZE) {
    return give_value(call, &call.engine().job().ranks, attribute_val, flag);
  }
  if (keyval == MPI_LASTUSEDCODE) {
    return give_value(call, &call.library().last_error_code, attribute_val, flag);
  }
  return get_attribute(call, &object, keyval, attribute_val, flag);
}

int MPI_Comm_delete_attr(MPI_Comm comm, int keyval) {
  Call call{"MPI_Comm_delete_attr"};
  return delete_attribute(call, &call.communicator(comm), keyval);
}

int MPI_Type_create_keyval(MPI_Type_copy_attr_function* copy_fn,
                           MPI_Type_delete_attr_function* delete_fn, int* keyval,
                           void* extra_state) {
  return create_keyval("MPI_Type_create_keyval", &Library::datatypes, copy_fn, delete_fn, keyval,
                       extra_state);
}

int MPI_Type_free_keyval(int* keyval) {
  return free_keyval("MPI_Type_free_keyval", &Library::datatypes, keyval);
}

int MPI_Type_set_attr(MPI_Datatype datatype, int keyval, void* attribute_val) {
  Call call{"MPI_Type_set_attr"};
  return set_attribute(call, &call.datatype(datatype), keyval, attribute_val);
}

int MPI_Type_get_attr(MPI_Datatype datatype, int keyval, void* attribute_val, int* flag) {
  Call call{"MPI_Type_get_attr"};
  return get_attribute(call, &call.datatype(datatype), keyval, attribute_val, flag);
}

int MPI_Type_delete_attr(MPI_Datatype datatype, int keyval) {
  Call call{"MPI_Type_delete_attr"};
  return delete_attribute(call, &call.datatype(datatype), keyval);
}

int MPI_Win_create_keyval(MPI_Win_copy_attr_function* copy_fn,
                          MPI_Win_delete_attr_function* delete_fn, int* keyval, void* extra_state) {
  return create_keyval("MPI_Win_create_keyval", &Library::windows, copy_fn, delete_fn, keyval,
                       extra_state);
}

int MPI_Win_free_keyval(int* keyval) {
  return free_keyval("MPI_Win_free_keyval", &Library::windows, keyval);
}

int MPI_Win_set_attr(MPI_Win win, int keyval, void* attribute_val) {
  Call call{"MPI_Win_set_attr"};
  return set_attribute(call, window_for(call, win), keyval, attribute_val);
}

int MPI_Win_get_attr(MPI_Win win, int keyval, void* attribute_val, int* flag) {
  Call call{"MPI_Win_get_attr"};
  static constexpr int model = MPI_WIN_UNIFIED;
  Window* const window = window_for(call, win);
  if (window != nullptr && keyval >= MPI_WIN_BASE && keyval <= MPI_WIN_MODEL) {
    const std::array<const void*, 5> predefined{window->base, &window->size, &window->unit,
                                                &window->flavour, &model};
    return give_value(call, predefined[static_cast<std::size_t>(keyval - MPI_WIN_BASE)],
                      attribute_val, flag);
  }
  return get_attribute(call, window, keyval, attribute_val, flag);
}

int MPI_Win_delete_attr(MPI_Win win, int keyval) {
  Call call{"MPI_Win_delete_attr"};
  return delete_attribute(call, window_for(call, win), keyval);
}

}  // extern "C"
}  // namespace toroid::mpi
