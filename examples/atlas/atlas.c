/* atlas: a toy server of map tiles, there to be profiled along time. It loads its tiles, and then
 * serves a swelling stream of requests, which a checkpoint stops once a second. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SIDE = 128, PIXELS = SIDE * SIDE, TILES = 2048, WORKERS = 2, BATCH = 16, SECONDS = 6 };

static uint8_t tiles[TILES][PIXELS];
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static double start;
static volatile uint32_t sink;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9 - start;
}

static uint32_t checksum(const uint8_t *bytes, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = (sum << 5 | sum >> 27) * 31 + bytes[i];
    return sum;
}

static void load_tiles(void)
{
    for (size_t tile = 0; tile < TILES; tile++) {
        for (size_t i = 0; i < PIXELS; i++)
            tiles[tile][i] = (uint8_t)(random() % 5);
    }
}

static void decode_tile(const uint8_t *tile, uint8_t *image)
{
    sink = checksum(tile, PIXELS);
    image[0] = tile[0];
    for (size_t i = 1; i < PIXELS; i++)
        image[i] = (uint8_t)(image[i - 1] + tile[i] - 2);
}

static void shade_relief(uint8_t *image)
{
    for (int pass = 0; pass < 5; pass++) {
        for (size_t i = SIDE; i < PIXELS - SIDE; i++)
            image[i] =
                (uint8_t)((image[i - 1] + image[i + 1] + image[i - SIDE] + image[i + SIDE]) / 4);
    }
}

static void encode_reply(const uint8_t *image)
{
    static _Thread_local uint8_t reply[2 * PIXELS];
    size_t size = 0;
    for (size_t i = 0; i < PIXELS;) {
        uint8_t run = 1;
        while (i + run < PIXELS && run < UINT8_MAX && image[i + run] == image[i])
            run++;
        reply[size++] = run;
        reply[size++] = image[i];
        i += run;
    }
    sink = checksum(reply, size);
}

static void serve_request(unsigned *seed)
{
    static _Thread_local uint8_t image[PIXELS];
    pthread_rwlock_rdlock(&lock);
    decode_tile(tiles[rand_r(seed) % TILES], image);
    pthread_rwlock_unlock(&lock);
    shade_relief(image);
    encode_reply(image);
}

static void *worker(void *name)
{
    unsigned seed = 1;
    pthread_setname_np(pthread_self(), name);
    while (now() < SECONDS) {
        for (int i = 0; i < BATCH; i++)
            serve_request(&seed);
        usleep((useconds_t)(1200 * (SECONDS + 1 - now()) + 1000));
    }
    return NULL;
}

static void write_checkpoint(void)
{
    for (int copy = 0; copy < 6; copy++)
        sink = checksum(tiles[0], sizeof tiles);
}

static void *saver(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (int second = 2; second < SECONDS; second++) {
        while (now() < second)
            usleep(2000);
        pthread_rwlock_wrlock(&lock);
        write_checkpoint();
        pthread_rwlock_unlock(&lock);
    }
    return NULL;
}

int main(void)
{
    static char names[][16] = {"worker-1", "worker-2", "saver"};
    pthread_t threads[WORKERS + 1];
    start = now();
    load_tiles();
    for (int i = 0; i <= WORKERS; i++) {
        if (pthread_create(&threads[i], NULL, i < WORKERS ? worker : saver, names[i]) != 0) {
            fputs("atlas: cannot start a thread\n", stderr);
            return EXIT_FAILURE;
        }
    }
    for (int i = 0; i <= WORKERS; i++)
        pthread_join(threads[i], NULL);
    return EXIT_SUCCESS;
}
