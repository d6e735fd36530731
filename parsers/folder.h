/* Which files of a folder are runs, and which folders are suites. */
#pragma once

#include <glib.h>

/* The paths (char *) of the runs in the folder at `path`, in the order of their names. NULL if that
 * is no folder, or is one recording, as `perf record --threads` and criterion write them. Hidden
 * files and backups are no runs, nor are figures that lie beside recordings. */
GPtrArray *folder_runs(const char *path);

/* The paths (char *) of a suite's benchmarks: the folders in a folder that has no runs of its own.
 * NULL if it is no such folder. */
GPtrArray *folder_benchmarks(const char *path);

/* The paths (char *) of the last results of each benchmark in a folder of criterion's, or of the
 * one result that it is. NULL if it holds none, or anything else beside them. */
GPtrArray *folder_criterion_results(const char *path);
