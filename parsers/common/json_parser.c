#include "parsers/common/json_parser.h"

#include "model/limits.h"
#include "model/text.h"
#include "parsers/common/scan.h"

#include <yajl/yajl_parse.h>

enum {
    CHUNK_BYTES = 1 << 14, /* so that its values stay in the cache */
    BUFFER_BYTES = 1 << 20,
    MAX_NESTING = 250000, /* a tree of calls may take two levels for each frame */
    MAX_WORD_BYTES = sizeof "-Infinity" - 1,
    MAX_RESUMED_LEVEL = 64,
};

#define MAX_TEXT_BYTES (UINT64_C(4) << 30)

struct JsonParser {
    yajl_handle yajl;
    Stream *stream; /* NULL if `unread` is all that is left */
    char *buffer;
    Span unread;
    uint64_t offset; /* of the chunk */
    size_t line;     /* of the chunk */
    bool is_done;
    bool is_cut;
    char *damage; /* which is told once the values before it have been taken */

    /* The one being filled. It is a copy, so that counting its values writes to no cache line that
     * another thread reads. */
    JsonChunk chunk;
    Span key; /* of the value to come; its data is NULL in a list */
    JsonLevel level;
    uint64_t are_objects; /* a bit for each of the first open levels */
};

static Span without_space(Span text)
{
    while (text.length > 0 && g_ascii_isspace(text.data[0]))
        text = span_after(text, 1);
    return text;
}

static bool take_mark(Span *text, const char *mark)
{
    *text = without_space(*text);
    return take_prefix(text, mark);
}

bool json_opens(Span text)
{
    enum { MAX_OPENING_BYTES = 256 };
    text = span_head(text, MAX_OPENING_BYTES);
    take_prefix(&text, BYTE_ORDER_MARK);
    take_mark(&text, "[");
    Span key = {0};
    return take_mark(&text, "{") && take_mark(&text, "\"") && take_field(&text, '"', &key) &&
           text.data && take_mark(&text, ":");
}

/* From the first line that opens a JSON text to the end; empty if there is none. */
static Span find_opening(Span text)
{
    take_prefix(&text, BYTE_ORDER_MARK);
    Span rest = text;
    for (Span line; take_line(&rest, &line);) {
        line = span_trim_start(line);
        const Span start = span_from(text, line.data);
        if (line.length > 0 && (line.data[0] == '{' || line.data[0] == '[') && json_opens(start))
            return start;
    }
    return span_after(text, text.length);
}

static inline Span keep_text(JsonParser *parser, const void *text, size_t length)
{
    if ((uintptr_t)text - (uintptr_t)parser->chunk.text < parser->chunk.capacity)
        return (Span){text, length};
    return (Span){g_string_chunk_insert_len(parser->chunk.copies, text, (gssize)length), length};
}

static inline int add_value(JsonParser *parser, JsonType type, Span text)
{
    parser->chunk.values[parser->chunk.count++] =
        (JsonValue){parser->key, text, type, parser->level};
    parser->key = (Span){0};
    return true;
}

static int on_null(void *data)
{
    JsonParser *parser = data;
    if (!parser->key.data)
        add_value(parser, JSON_LITERAL, SPAN(""));
    parser->key = (Span){0};
    return true;
}

static int on_boolean(void *parser, G_GNUC_UNUSED int truth)
{
    return add_value(parser, JSON_LITERAL, SPAN(""));
}

static int on_number(void *parser, const char *text, size_t length)
{
    return add_value(parser, JSON_NUMBER, keep_text(parser, text, length));
}

static int on_string(void *parser, const unsigned char *text, size_t length)
{
    return add_value(parser, JSON_STRING, keep_text(parser, text, length));
}

static int on_key(void *data, const unsigned char *text, size_t length)
{
    JsonParser *parser = data;
    parser->key = keep_text(parser, text, length);
    return true;
}

static inline uint64_t bit_of_level(JsonLevel level)
{
    return level < MAX_RESUMED_LEVEL ? UINT64_C(1) << level : 0;
}

static int on_object(void *data)
{
    JsonParser *parser = data;
    parser->are_objects |= bit_of_level(parser->level);
    add_value(parser, JSON_OBJECT, SPAN(""));
    return ++parser->level <= MAX_NESTING;
}

static int on_list(void *data)
{
    JsonParser *parser = data;
    parser->are_objects &= ~bit_of_level(parser->level);
    add_value(parser, JSON_LIST, SPAN(""));
    return ++parser->level <= MAX_NESTING;
}

static int on_end(void *data)
{
    JsonParser *parser = data;
    add_value(parser, JSON_END, SPAN(""));
    parser->level--;
    return true;
}

static void start_yajl(JsonParser *parser)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_list,
        .yajl_end_array = on_end,
    };
    g_clear_pointer(&parser->yajl, yajl_free);
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    /* Names are repaired as they are interned. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, true);
    yajl_config(parser->yajl, yajl_allow_trailing_garbage, true);
}

static yajl_status feed_yajl(const JsonParser *parser, Span text)
{
    return yajl_parse(parser->yajl, (const unsigned char *)text.data, text.length);
}

/* Numbers that JSON lacks. PyTorch prints a bandwidth of `inf`, and Python's json module `NaN`. */

static bool is_in_word(char c)
{
    return g_ascii_isalpha(c) || c == '-';
}

/* How many letters and dashes `text` ends in, up to one more than such a number has. */
static size_t length_of_last_word(Span text)
{
    size_t length = 0;
    while (length < text.length && length <= MAX_WORD_BYTES &&
           is_in_word(text.data[text.length - 1 - length]))
        length++;
    return length;
}

/* Where such a number ends, if yajl stopped in one after `parsed` bytes of `text`; else NULL. */
static const char *end_of_non_finite(Span text, size_t parsed)
{
    static const char *const numbers[] = {"inf", "infinity", "nan", NULL};
    Span word = span_after(text, parsed - length_of_last_word(span_head(text, parsed)));
    size_t length = 0;
    while (length < word.length && is_in_word(word.data[length]))
        length++;
    word = span_head(word, length);
    take_prefix(&word, "-");
    return span_is_any_caseless(word, numbers) ? span_end(word) : NULL;
}

/* yajl cannot go on after an error, so this leads a new one to the same place and gives it a null.
 * False if no value is due there. */
static bool resume_with_null(JsonParser *parser)
{
    const JsonLevel level = parser->level;
    const size_t count = parser->chunk.count;
    const Span key = parser->key;
    if (level == 0 || level > MAX_RESUMED_LEVEL ||
        (parser->are_objects & bit_of_level(level - 1) && !key.data))
        return false;
    start_yajl(parser);
    for (parser->level = 0; parser->level < level; parser->chunk.count = count)
        feed_yajl(parser,
                  parser->are_objects & bit_of_level(parser->level) ? SPAN("{\"\":") : SPAN("["));
    parser->key = key;
    return feed_yajl(parser, SPAN("null")) == yajl_status_ok;
}

/* Parses the first `length` bytes of the chunk's text, and sets how many of them were taken. */
static yajl_status parse_text(JsonParser *parser, size_t length, size_t *parsed)
{
    for (Span rest = {parser->chunk.text, length};;) {
        const yajl_status status = feed_yajl(parser, rest);
        const size_t taken = MIN(yajl_get_bytes_consumed(parser->yajl), rest.length);
        const char *next = status == yajl_status_error ? end_of_non_finite(rest, taken) : NULL;
        *parsed = length - rest.length + taken;
        if (!next || !resume_with_null(parser))
            return status;
        rest = span_from(rest, next);
    }
}

/* False at the end of the input. Short of that, more than a word is unread. */
static bool read_more(JsonParser *parser)
{
    const size_t kept = parser->unread.length;
    if (kept <= MAX_WORD_BYTES && parser->stream) {
        memmove(parser->buffer, parser->unread.data, kept);
        const size_t more = stream_read(parser->stream, parser->buffer + kept, BUFFER_BYTES - kept);
        parser->unread = (Span){parser->buffer, kept + more};
    }
    return parser->unread.length > 0;
}

static void stop(JsonParser *parser, const char *damage)
{
    parser->is_done = true;
    parser->damage = g_strdup(damage);
}

/* Prose may follow the text, but no more JSON. A compressed input is checked only at its end, so
 * this reads on. */
static void check_what_follows(JsonParser *parser, Span rest)
{
    const Span first = span_head(without_space(rest), 1);
    if (first.length > 0 && strchr(",:]}", first.data[0]))
        parser->damage = g_strdup(JSON_DAMAGED("a bracket closes too early"));
    char *buffer = parser->buffer;
    do {
        if (!parser->damage && find_opening(rest).length > 0)
            stop(parser, "holds more than one JSON text; give each in a file of its own");
        rest = (Span){buffer, buffer ? stream_read(parser->stream, buffer, BUFFER_BYTES) : 0};
        parser->offset += rest.length;
    } while (rest.length > 0 && !parser->damage && parser->offset <= MAX_TEXT_BYTES);
    parser->is_done = true;
}

static void stop_at_syntax_error(JsonParser *parser, Span parsed)
{
    /* Programs that write a list of records as they go put a comma after the last one too. */
    if (parser->level == 1 && span_ends_with(parsed, "]") &&
        without_space(span_between(span_end(parsed), span_end(parser->unread))).length == 0) {
        on_end(parser);
        parser->is_done = true;
        return;
    }
    unsigned char *message = yajl_get_error(parser->yajl, false, NULL, 0);
    Span reason = span_of((const char *)message);
    Span stage = {0};
    take_field(&reason, ':', &stage);
    reason = span_trim_start(reason);
    take_suffix(&reason, "\n");
    take_suffix(&reason, ".");
    parser->is_done = true;
    parser->damage = g_strdup_printf(JSON_DAMAGED("%.*s"), SPAN_ARGS(reason));
    yajl_free_error(parser->yajl, message);
}

static void parse_chunk(JsonParser *parser, size_t size)
{
    JsonChunk *chunk = &parser->chunk;
    Span text = span_head(parser->unread, size);
    /* What may be the start of `inf` is left for the next chunk, so that it is seen whole. */
    const size_t word = length_of_last_word(text);
    text.length -= word <= MAX_WORD_BYTES && text.length > MAX_WORD_BYTES ? word : 0;
    parser->unread = span_after(parser->unread, text.length);
    /* Each value takes a byte at least, but one may have begun in the chunk before. */
    if (chunk->capacity < text.length + 1) {
        chunk->capacity = text.length + 1;
        chunk->values = g_renew(JsonValue, chunk->values, chunk->capacity);
        chunk->text = g_realloc(chunk->text, chunk->capacity);
    }
    memcpy(chunk->text, text.data, text.length);
    size_t parsed_bytes = 0;
    const yajl_status status = parse_text(parser, text.length, &parsed_bytes);
    const Span parsed = span_head(text, parsed_bytes);
    parser->line += count_line_ends(parsed);
    parser->offset += text.length;
    if (status == yajl_status_client_canceled)
        stop(parser, "the JSON nests deeper than the limit of 250,000 levels");
    else if (status != yajl_status_ok)
        stop_at_syntax_error(parser, parsed);
    else if (parser->level == 0)
        check_what_follows(parser, span_between(span_end(parsed), span_end(parser->unread)));
    else if (parser->offset > MAX_TEXT_BYTES)
        stop(parser, "is larger than the limit of 4 GiB for JSON; record for a shorter time");
}

/* Lets go of all texts but a key whose value is still to come. */
static void forget_texts(JsonParser *parser)
{
    g_autofree char *key = g_memdup2(parser->key.data, parser->key.length);
    g_string_chunk_clear(parser->chunk.copies);
    if (parser->key.data) {
        parser->key.data = g_string_chunk_insert_len(parser->chunk.copies, key ? key : "",
                                                     (gssize)parser->key.length);
    }
}

void json_parser_fill(JsonParser *parser, JsonChunk *chunk)
{
    parser->chunk = *chunk;
    parser->chunk.count = 0;
    parser->chunk.copies = chunk->copies ? chunk->copies : g_string_chunk_new(CHUNK_BYTES);
    for (const uint64_t start = parser->offset; parser->chunk.count == 0 && !parser->is_done;) {
        forget_texts(parser);
        /* yajl scans an unfinished string anew with each chunk, so chunks grow with it. */
        const size_t unfinished = parser->offset - start;
        if (unfinished > LIMIT_LINE_BYTES)
            stop(parser, "a JSON value is longer than the limit of 64 MiB");
        else if (read_more(parser))
            parse_chunk(parser, CLAMP(unfinished, CHUNK_BYTES, BUFFER_BYTES));
        else
            parser->is_done = parser->is_cut = true;
    }
    *chunk = parser->chunk;
    chunk->is_cut = parser->is_cut;
    chunk->line = parser->line;
    /* After the outermost value has ended, nobody asks for more. */
    chunk->damage = chunk->count == 0 || parser->level == 0 ? parser->damage : NULL;
}

void json_chunk_clear(JsonChunk *chunk)
{
    g_clear_pointer(&chunk->values, g_free);
    g_clear_pointer(&chunk->text, g_free);
    g_clear_pointer(&chunk->copies, g_string_chunk_free);
}

JsonParser *json_parser_new(Stream *stream, Span text)
{
    JsonParser *parser = g_new(JsonParser, 1);
    *parser = (JsonParser){
        .stream = stream,
        .buffer = stream ? g_malloc(BUFFER_BYTES) : NULL,
        .unread = text,
    };
    start_yajl(parser);
    read_more(parser);
    const Span head = parser->unread;
    parser->unread = find_opening(head);
    parser->line = 1 + count_line_ends(span_between(head.data, parser->unread.data));
    if (parser->unread.length == 0) {
        parser->line = 0;
        stop(parser, "holds no JSON object; name another format with --from");
    }
    return parser;
}

void json_parser_free(JsonParser *parser)
{
    yajl_free(parser->yajl);
    g_free(parser->buffer);
    g_free(parser->damage);
    g_free(parser);
}
