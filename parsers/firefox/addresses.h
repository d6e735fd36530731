/* Names the addresses that samply and Firefox leave for the Firefox Profiler to look up. Only a
 * file with the recorded build id is used. */
#pragma once

#include "parsers/firefox/document.h"

typedef struct AddressNames AddressNames;

AddressNames *address_names_new(Reader *reader);

/* Also notes the libraries of which this machine has another build, or DWARF that it cannot
 * read. */
void address_names_finish(AddressNames *names);

#define NO_LOCATION UINT32_MAX

/* Starts to look up `address`, which counts from the start of the library. Returns NO_LOCATION if
 * the library is not at hand. */
uint32_t address_names_locate(AddressNames *names, const FirefoxLibrary *library, uint64_t address,
                              bool is_return);

/* Appends to `symbols` (of SymbolId) the function at a location, and the calls inlined there.
 * Threads do the work, so locate many before asking for the first. */
void address_names_append(AddressNames *names, uint32_t location, GArray *symbols);
