/* Finds records by the ids that a file gives them, which may be any numbers in any order. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_RECORD SIZE_MAX

typedef GArray IdIndex;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IdIndex, g_array_unref)

IdIndex *id_index_new(void);

/* Gives the id of the next record. Records count from 0. */
void id_index_add(IdIndex *index, uint64_t id);

/* To be called between adding and finding. False if two records have one id. */
bool id_index_seal(IdIndex *index);

/* The number of the record, or NO_RECORD. */
size_t id_index_find(const IdIndex *index, uint64_t id);
