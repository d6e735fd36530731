/* Writes all outputs or none. */
#pragma once

#include "cli/outputs.h"

/* Each file of `outputs` (Output) is written beside its target, and all are renamed into place once
 * every write has worked. Devices and pipes are written directly. After a failure or a signal, old
 * files are as they were and no temporary one is left.
 *
 * A closed pipe that is the only output ends the run by SIGPIPE, quietly, as it does any filter.
 * Where other outputs are lost with it, it is an error. */
bool safe_write(const GArray *outputs, GError **error);
