#include "parsers/pprof/pprof_wire.h"

#include "model/text.h"

#include <stdlib.h>

#define CUT_OFF PPROF_DAMAGED("is cut off or damaged")

enum { WIRE_NUMBER = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };
enum { FIELD_SAMPLES = 2, FIELD_LOCATIONS = 4, FIELD_STRINGS = 6, LAST_FIELD = 31 };

typedef struct {
    uint64_t number;
    uint64_t wire_type;
    Span bytes;    /* as many as there are */
    bool is_whole; /* none is missing */
} Field;

static bool take_varint(Span *bytes, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN(bytes->length, 10); i++) {
        *value |= (uint64_t)(bytes->data[i] & 0x7F) << 7 * i;
        if (!(bytes->data[i] & 0x80)) {
            *bytes = span_after(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

static bool take_wire_field(Span *bytes, Field *field)
{
    uint64_t tag = 0;
    uint64_t value = 0;
    if (!take_varint(bytes, &tag))
        return false;
    const uint64_t type = tag % 8;
    if (type == WIRE_64_BITS || type == WIRE_32_BITS)
        value = type == WIRE_64_BITS ? 8 : 4;
    else if ((type != WIRE_NUMBER && type != WIRE_BYTES) || !take_varint(bytes, &value))
        return false;
    const uint64_t length = type == WIRE_NUMBER ? 0 : value;
    *field = (Field){tag / 8, type, span_head(*bytes, length), length <= bytes->length};
    *bytes = span_after(*bytes, length);
    return field->number > 0;
}

static bool is_plausible(Field field)
{
    return field.number <= LAST_FIELD &&
           (field.wire_type == WIRE_BYTES ||
            (field.wire_type == WIRE_NUMBER && field.number > FIELD_STRINGS));
}

/* Records open with their field 1 or 2, whose tags are control characters that text lacks. */
static bool opens_as_record(Field field)
{
    return field.number < FIELD_STRINGS &&
           (span_starts_with(field.bytes, "\x08") || span_starts_with(field.bytes, "\x10") ||
            (field.number == FIELD_SAMPLES &&
             (span_starts_with(field.bytes, "\n") || span_starts_with(field.bytes, "\x12"))));
}

Sniff pprof_sniff(Span head)
{
    enum { FIELDS_TRIED = 32, ENOUGH = 3 };
    size_t distinctive = 0;
    bool in_strings = false;
    Field field;
    for (int i = 0; i < FIELDS_TRIED && take_wire_field(&head, &field) && is_plausible(field);
         i++) {
        /* The table starts with the empty string. */
        in_strings |= field.number == FIELD_STRINGS && field.bytes.length == 0;
        distinctive += opens_as_record(field) || (in_strings && field.number == FIELD_STRINGS);
    }
    return distinctive >= ENOUGH ? SNIFF_STRONG : SNIFF_NO;
}

/* Two bytes of input can ask for a hundred of memory, so decoding has a budget. */
typedef struct {
    size_t left;
    bool is_spent;
} MemoryBudget;

static void *allocate(void *data, size_t size)
{
    enum { OVERHEAD = 32 };
    MemoryBudget *budget = data;
    void *memory = size + OVERHEAD <= budget->left ? malloc(size) : NULL;
    if (memory)
        budget->left -= size + OVERHEAD;
    budget->is_spent |= !memory;
    return memory;
}

static void release(G_GNUC_UNUSED void *data, void *memory)
{
    free(memory);
}

static void *unpack(Reader *reader, const ProtobufCMessageDescriptor *descriptor, Span bytes)
{
    MemoryBudget budget = {(size_t)2 << 30, false};
    ProtobufCAllocator allocator = {allocate, release, &budget};
    ProtobufCMessage *message = protobuf_c_message_unpack(descriptor, &allocator, bytes.length,
                                                          (const uint8_t *)bytes.data);
    if (!message && budget.is_spent)
        reader_fail(reader, "its names, or one of its records, pass the memory limit of 2 GiB");
    else if (!message)
        reader_fail(reader, CUT_OFF);
    return message;
}

Pprof__Profile *pprof_decode(Reader *reader, Span file)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    for (Field field; file.length > 0;) {
        const char *start = file.data;
        const bool is_sound = take_wire_field(&file, &field) && field.is_whole;
        const bool is_record =
            is_sound && (field.number == FIELD_SAMPLES || field.number == FIELD_LOCATIONS);
        if (!is_sound || (is_record && field.wire_type != WIRE_BYTES)) {
            reader_fail(reader, CUT_OFF);
            return NULL;
        }
        if (!is_record)
            span_append(kept, span_between(start, file.data));
    }
    return unpack(reader, &pprof__profile__descriptor, span_of_string(kept));
}

static void clean_texts(Pprof__Profile *message)
{
    for (size_t i = 0; i < message->n_strings; i++) {
        ProtobufCBinaryData *stored = &message->strings[i];
        const Span text = {(const char *)stored->data, stored->len};
        if (text_is_plain(text))
            continue;
        char *clean = text_clean(text);
        free(stored->data);
        *stored = (ProtobufCBinaryData){strlen(clean), (uint8_t *)clean};
    }
}

Pprof__Saved *pprof_decode_saved(Reader *reader, Pprof__Profile *message)
{
    const Span bytes = {(const char *)message->saved.data, message->saved.len};
    Pprof__SavedVersion *head =
        bytes.length > 0 ? unpack(reader, &pprof__saved_version__descriptor, bytes) : NULL;
    if (!head)
        return NULL;
    if (head->version == 0)
        reader_fail(reader, CUT_OFF);
    if (head->version > SAVED_VERSION) {
        reader_fail(reader,
                    "was saved by a later release, in version %u of the format, and this one reads "
                    "up to version %d; upgrade flamepress",
                    head->version, SAVED_VERSION);
    }
    pprof_free(head);
    clean_texts(message);
    return reader_failed(reader) ? NULL : unpack(reader, &pprof__saved__descriptor, bytes);
}

static void *take_record(Reader *reader, Span *rest, uint64_t number,
                         const ProtobufCMessageDescriptor *descriptor)
{
    for (Field field; take_wire_field(rest, &field);) {
        if (field.number == number)
            return reader_failed(reader) ? NULL : unpack(reader, descriptor, field.bytes);
    }
    return NULL;
}

Pprof__Location *pprof_take_location(Reader *reader, Span *rest)
{
    return take_record(reader, rest, FIELD_LOCATIONS, &pprof__location__descriptor);
}

Pprof__Sample *pprof_take_sample(Reader *reader, Span *rest)
{
    return take_record(reader, rest, FIELD_SAMPLES, &pprof__sample__descriptor);
}

void pprof_free(void *message)
{
    protobuf_c_message_free_unpacked(message, &(ProtobufCAllocator){.free = release});
}

Span pprof_text(Reader *reader, const Pprof__Profile *message, uint64_t index)
{
    if (index >= message->n_strings) {
        reader_fail(reader, PPROF_DAMAGED("refers to a string that it lacks"));
        return SPAN("");
    }
    const ProtobufCBinaryData text = message->strings[index];
    return text.len > 0 ? (Span){(const char *)text.data, text.len} : SPAN("");
}

Span pprof_column_name(Reader *reader, const Pprof__Profile *message, size_t column)
{
    return span_head(pprof_text(reader, message, message->columns[column]->name_text), 1000);
}

int pprof_enum(Reader *reader, const ProtobufCEnumDescriptor *descriptor, int value)
{
    if (protobuf_c_enum_descriptor_get_value(descriptor, value))
        return value;
    reader_fail(reader, PPROF_DAMAGED("has a %s of %d, which means nothing"),
                descriptor->short_name, value);
    return 0;
}
