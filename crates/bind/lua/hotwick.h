/* What the edits in edits.rs call from inside Lua. */

#ifndef hotwick_h
#define hotwick_h

#include <stdint.h>

#include "lobject.h"
#include "lstate.h"
#include "ltable.h"
#include "ltm.h"

/* Where an object keeps its serial number; NULL for the kinds that never hash by identity. */
static inline unsigned int *hotwick_serial (GCObject *o) {
  switch (o->tt) {
    case LUA_VTABLE: return &gco2t(o)->serial;
    case LUA_VLCL: return &gco2lcl(o)->serial;
    case LUA_VCCL: return &gco2ccl(o)->serial;
    case LUA_VUSERDATA: return &gco2u(o)->serial;
    case LUA_VTHREAD: return &gco2th(o)->serial;
    default: return NULL;
  }
}

static inline void hotwick_stamp (global_State *g, GCObject *o) {
  unsigned int *serial = hotwick_serial(o);
  if (serial != NULL)
    *serial = ++g->serial;
}

/* Swaps the Lua function about to be called for its newer version. */
static inline void hotwick_forward (StkId func) {
  LClosure *newer = clLvalue(s2v(func))->newer;
  if (l_unlikely(newer != NULL))
    val_(s2v(func)).gc = obj2gco(newer);
}

/*
** A handle's top byte is its class. The metatable that all light userdata share holds each class's
** three tables of members at class * HOTWICK_TABLES + kind. src/install.rs fills them.
*/
enum { HOTWICK_METHODS, HOTWICK_GETTERS, HOTWICK_SETTERS, HOTWICK_TABLES };
#define HOTWICK_CLASS_SHIFT 56

static inline const TValue *hotwick_member (lua_State *L, const TValue *handle,
                                            const TValue *key, int kind) {
  Table *classes = G(L)->mt[LUA_TLIGHTUSERDATA];
  const TValue *found;
  uintptr_t class_id;
  if (!ttislightuserdata(handle) || !ttisshrstring(key) || classes == NULL)
    return NULL;
  class_id = (uintptr_t)pvalue(handle) >> HOTWICK_CLASS_SHIFT;
  found = luaH_getint(classes, class_id * HOTWICK_TABLES + kind);
  if (!ttistable(found))
    return NULL;
  found = luaH_getshortstr(hvalue(found), tsvalue(key));
  return isempty(found) ? NULL : found;
}

static inline int hotwick_get (lua_State *L, const TValue *handle, TValue *key, StkId result) {
  const TValue *member = hotwick_member(L, handle, key, HOTWICK_METHODS);
  if (member != NULL) {
    setobj2s(L, result, member);
    return 1;
  }
  member = hotwick_member(L, handle, key, HOTWICK_GETTERS);
  if (member != NULL)
    luaT_callTMres(L, member, handle, key, result);
  return member != NULL;
}

static inline int hotwick_set (lua_State *L, const TValue *handle, TValue *key, TValue *value) {
  const TValue *member = hotwick_member(L, handle, key, HOTWICK_SETTERS);
  if (member != NULL)
    luaT_callTM(L, member, handle, value, key);
  return member != NULL;
}

#endif
