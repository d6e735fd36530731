/* Which binary lies where, in a process or in the kernel. */
#pragma once

#include "symbolize/identity.h"

/* One for each distinct piece of code in a recording. */
typedef struct {
    BinaryIdentity identity;
    uint32_t number; /* counts from 0 */
} Binary;

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* added to an address, it gives the offset in the binary */
    const Binary *binary;
    const char *module; /* as perf prints it */
} Mapping;

/* Mapping, in order and with no overlaps. */
typedef GArray AddressSpace;

AddressSpace *address_space_new(void);

/* Replaces whatever was at these addresses. */
void address_space_map(AddressSpace *space, Mapping mapping);

/* Valid until the space changes; NULL if nothing is there. */
const Mapping *address_space_find(const AddressSpace *space, uint64_t address);
