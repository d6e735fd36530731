/* The kernel's records in a recording, inflated and in the order of their times. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/data/recording.h"

typedef struct RecordQueue RecordQueue;

/* Borrows `recording`, which has an event. If its bytes are a mapped file, those that have been
 * read are given back to the system. With more than one job, another thread reads ahead. */
RecordQueue *record_queue_new(const Recording *recording, bool is_mapped,
                              const ReadOptions *options);
void record_queue_free(RecordQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordQueue, record_queue_free)

/* The record is valid until the next call. */
bool record_queue_next(RecordQueue *queue, Record *record);

/* After the last record: whether bytes were left that are no record. */
bool record_queue_is_damaged(const RecordQueue *queue);

/* After the last record: how large a part of them perf's compressor may have kept back at the end.
 */
double record_queue_unflushed_share(const RecordQueue *queue);
