/* The files under a folder that the user has named, and no others: a profile may name any path. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct SourceFiles SourceFiles;

/* Follows no symbolic link, and leaves hidden folders out. */
SourceFiles *source_files_new(const char *folder);
void source_files_free(SourceFiles *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFiles, source_files_free)

/* The lines of the file whose path ends most like `recorded`. NULL if there is none, or two do. */
GStrv source_files_read(const SourceFiles *sources, const char *recorded);
