/* Parsing takes about as long as all that a format does with the values, so in a large input a
 * second thread parses ahead. */
#include "parsers/common/json_reader.h"

#include <math.h>
#include <pthread.h>

enum {
    QUEUED_CHUNKS = 16,
    /* Waking a thread is slow, so one that waits is woken only for this much work. The parser
     * always gets that far, since it goes on with empty chunks at the end of the input. */
    CHUNKS_TO_WAKE = QUEUED_CHUNKS / 2,
    CHUNKS_BEFORE_THREAD = 32,
};

/* A ring. The locks are not GLib's, which ThreadSanitizer cannot see. */
struct JsonQueue {
    JsonParser *parser;
    JsonChunk chunks[QUEUED_CHUNKS];
    GThread *thread; /* or NULL */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t filled;
    size_t taken; /* the last of these is in use */
    bool is_closing;
};

static const JsonValue NO_VALUE = {{"", 0}, {"", 0}, JSON_END, 0};

/* It ends only with a full ring, so how far it reads does not depend on timing. */
static gpointer parse_ahead(gpointer data)
{
    JsonQueue *queue = data;
    pthread_mutex_lock(&queue->lock);
    for (;;) {
        if (queue->filled + 1 - queue->taken < QUEUED_CHUNKS) {
            JsonChunk *chunk = &queue->chunks[queue->filled % QUEUED_CHUNKS];
            pthread_mutex_unlock(&queue->lock);
            json_parser_fill(queue->parser, chunk);
            pthread_mutex_lock(&queue->lock);
            queue->filled++;
            if (queue->filled - queue->taken >= CHUNKS_TO_WAKE)
                pthread_cond_signal(&queue->changed);
        } else if (queue->is_closing) {
            break;
        } else {
            pthread_cond_wait(&queue->changed, &queue->lock);
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static const JsonChunk *take_chunk(JsonQueue *queue, const Reader *reader)
{
    if (queue->taken == CHUNKS_BEFORE_THREAD && reader && read_options_jobs(reader->options) > 1)
        queue->thread = g_thread_try_new("parse", parse_ahead, queue, NULL);
    if (!queue->thread) {
        json_parser_fill(queue->parser, &queue->chunks[0]);
        queue->filled = ++queue->taken;
        return &queue->chunks[0];
    }
    pthread_mutex_lock(&queue->lock);
    while (queue->filled == queue->taken)
        pthread_cond_wait(&queue->changed, &queue->lock);
    const JsonChunk *chunk = &queue->chunks[queue->taken++ % QUEUED_CHUNKS];
    if (queue->filled - queue->taken < QUEUED_CHUNKS - CHUNKS_TO_WAKE)
        pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return chunk;
}

static void report_damage(const Json *json, const JsonChunk *chunk)
{
    const char *damage = chunk->is_cut && !json->may_be_cut
                             ? "the JSON is cut off; get the file again"
                             : chunk->damage;
    if (!json->reader || !damage)
        return;
    json->reader->line = chunk->line;
    reader_fail(json->reader, "%s", damage);
}

bool json_refill(Json *json)
{
    json->value = &NO_VALUE;
    json->next = json->end;
    if (json->reader && reader_failed(json->reader))
        return false;
    const JsonChunk *chunk = take_chunk(json->queue, json->reader);
    json->is_cut = chunk->is_cut;
    report_damage(json, chunk);
    json->next = chunk->values;
    json->end = chunk->count > 0 ? chunk->values + chunk->count : chunk->values;
    return chunk->count > 0;
}

static Json *json_new(Reader *reader, Stream *stream, Span text)
{
    JsonQueue *queue = g_new0(JsonQueue, 1);
    queue->parser = json_parser_new(stream, text);
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    Json *json = g_new(Json, 1);
    *json = (Json){.reader = reader, .queue = queue};
    json_advance(json);
    return json;
}

Json *json_open(Reader *reader)
{
    return json_new(reader, reader->cutter.stream, SPAN(""));
}

Json *json_open_whole(Reader *reader, Span whole)
{
    return json_new(reader, NULL, whole);
}

Json *json_peek(Span head)
{
    return json_new(NULL, NULL, head);
}

void json_free(Json *json)
{
    JsonQueue *queue = json->queue;
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    if (queue->thread)
        g_thread_join(queue->thread);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    for (size_t i = 0; i < QUEUED_CHUNKS; i++)
        json_chunk_clear(&queue->chunks[i]);
    json_parser_free(queue->parser);
    g_free(queue);
    g_free(json);
}

/* Most numbers are these, and need no floating point. */
static inline bool parse_short_whole(Span text, uint64_t *value)
{
    enum { MAX_DIGITS = 18 };
    if (text.length == 0 || text.length > MAX_DIGITS)
        return false;
    uint64_t sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.data[i]))
            return false;
        sum = sum * 10 + (uint64_t)(text.data[i] - '0');
    }
    *value = sum;
    return true;
}

double json_number(const Json *json)
{
    const Span text = json->value->text;
    uint64_t whole = 0;
    if (parse_short_whole(text, &whole))
        return (double)(int64_t)whole;
    return parse_signed_number(text);
}

bool json_index(const Json *json, uint64_t *index)
{
    if (parse_short_whole(json->value->text, index))
        return true;
    const double number = json_number(json);
    const bool is_index = number >= 0 && number < 0x1p53 && number == trunc(number);
    if (is_index)
        *index = (uint64_t)number;
    return is_index;
}
