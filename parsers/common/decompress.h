/* gzip, zstd, xz and bzip2 around any format. */
#pragma once

#include "parsers/common/stream.h"

/* Takes over `stream`, and returns it or a stream of what it holds in compressed form. A cut or
 * damaged archive ends in an error. */
Stream *stream_decompressed(Stream *stream);
