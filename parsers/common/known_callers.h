/* Most samples of a recording repeat the callers of an earlier one, to the byte. This finds their
 * node by a hash of their text, so that it is neither parsed nor looked up again. */
#pragma once

#include "model/tree.h"

typedef struct {
    uint64_t hash;
    uint64_t slot_hash; /* gives the slot, and in its upper half more bits to compare */
    uint32_t leaves;    /* how many frames of the stack follow the callers; 0 for no key */
} CallersKey;

/* One thread may add while others find. A new entry whose slot is taken replaces that slot's
 * neighbour, so it never grows. Free with g_free(). */
typedef struct KnownCallers KnownCallers;

KnownCallers *known_callers_new(void);

CallersKey callers_key(Span command, Span callers, uint32_t leaves);

/* ROOT if they are not known. */
NodeId known_callers_find(const KnownCallers *known, CallersKey key);

/* `stack` is the node of the whole stack. */
void known_callers_add(KnownCallers *known, CallersKey key, const CallTree *tree, NodeId stack);
