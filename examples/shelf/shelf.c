/* shelf: a toy key-value server and its clients in one process, there to be profiled.
 * It does the same work on every run; `shelf --no-pool` does it more slowly. */
#include "store.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CONNECTIONS = 2, BATCHES = 12000, BATCH = 6, COMPACTIONS = 12000, MESSAGE_BYTES = 2048 };

typedef struct {
    bool is_put;
    unsigned key;
    char token[64];
} Request;

typedef struct {
    char text[MESSAGE_BYTES];
    size_t size;
} Message;

static bool receive_message(int fd, Message *message)
{
    const ssize_t size = recv(fd, message->text, sizeof message->text - 1, 0);
    message->size = size > 0 ? (size_t)size : 0;
    message->text[message->size] = '\0';
    return size > 0;
}

static void send_message(int fd, const Message *message)
{
    require(send(fd, message->text, message->size, 0) > 0, "send");
}

static void append_text(Message *message, const char *text)
{
    message->size = (size_t)(stpcpy(message->text + message->size, text) - message->text);
}

static void normalize_line(char *line)
{
    for (; *line; line++)
        *line = (char)tolower((unsigned char)*line);
}

static Request parse_request(char *line)
{
    Request request = {0};
    char verb[8], key[16];
    normalize_line(line);
    require(sscanf(line, "%7s /items/%15s token=%63s", verb, key, request.token) == 3, "request");
    request.is_put = strcmp(verb, "put") == 0;
    request.key = (unsigned)strtoul(key, NULL, 10);
    return request;
}

static uint32_t derive_key(const char *token)
{
    uint32_t state[16];
    memcpy(state, token, sizeof state);
    for (size_t round = 0; round < 48; round++)
        state[round % 16] += checksum(state, sizeof state);
    return state[0];
}

static void authenticate(const Request *request)
{
    require(derive_key(request->token) != 0, "token");
}

static void escape_string(Message *reply, const char *text)
{
    for (; *text; text++)
        append_text(reply, *text == '"' ? "\\\"" : (char[]){*text, '\0'});
}

static void render_json(Message *reply, const Record *record)
{
    char head[96];
    snprintf(head, sizeof head, "{\"key\": \"%s\", \"price\": %.2f, \"value\": \"", record->key,
             checksum(record, sizeof *record) % 10000 / 100.0);
    append_text(reply, head);
    escape_string(reply, record->value);
    append_text(reply, "\"}\n");
}

static void handle_get(const Request *request, Message *reply)
{
    const Record record = store_get(request->key);
    render_json(reply, &record);
}

static void handle_put(const Request *request, Message *reply)
{
    Record record = {.value = "restocked"};
    snprintf(record.key, sizeof record.key, "item%06u", request->key);
    store_put(&record);
    append_text(reply, "{}\n");
}

static void handle_request(char *line, Message *reply)
{
    const Request request = parse_request(line);
    authenticate(&request);
    (request.is_put ? handle_put : handle_get)(&request, reply);
}

static void *serve_connection(void *socket)
{
    const int fd = *(const int *)socket;
    pthread_setname_np(pthread_self(), "worker");
    for (Message batch; receive_message(fd, &batch);) {
        Message reply = {0};
        for (char *rest = batch.text, *line; (line = strsep(&rest, "\n")) && *line;)
            handle_request(line, &reply);
        send_message(fd, &reply);
    }
    return NULL;
}

/* Half of the requests go to a few keys, which the cache holds. */
static void build_request(Message *batch, unsigned *seed)
{
    const char *verb = rand_r(seed) % 10 < 3 ? "PUT" : "GET";
    const int keys = rand_r(seed) % 2 ? 64 : KEYS;
    const int key = rand_r(seed) % keys;
    char line[96];
    snprintf(line, sizeof line, "%s /items/%d Token=%08x\n", verb, key, *seed);
    append_text(batch, line);
}

static void *run_client(void *socket)
{
    const int fd = *(const int *)socket;
    unsigned seed = (unsigned)fd;
    pthread_setname_np(pthread_self(), "client");
    for (int i = 0; i < BATCHES; i++) {
        Message message = {0};
        for (int j = 0; j < BATCH; j++)
            build_request(&message, &seed);
        send_message(fd, &message);
        receive_message(fd, &message);
    }
    close(fd);
    return NULL;
}

static void *run_compactor(void *unused)
{
    pthread_setname_np(pthread_self(), "compactor");
    for (unsigned i = 0; i < COMPACTIONS; i++)
        compact_block(i % BLOCKS);
    return unused;
}

int main(int argc, char **argv)
{
    store_open(argc < 2 || strcmp(argv[1], "--no-pool") != 0);
    int sockets[CONNECTIONS][2];
    pthread_t threads[2 * CONNECTIONS + 1];
    size_t count = 0;
    for (int i = 0; i < CONNECTIONS; i++) {
        require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets[i]) == 0, "socketpair");
        pthread_create(&threads[count++], NULL, serve_connection, &sockets[i][0]);
        pthread_create(&threads[count++], NULL, run_client, &sockets[i][1]);
    }
    pthread_create(&threads[count++], NULL, run_compactor, NULL);
    while (count > 0)
        pthread_join(threads[--count], NULL);
}
