/* Two processes that pass a byte to and fro, so that each trip is two switches. It prints the
 * microseconds of CPU time that one trip took. usage: ping_pong TRIPS */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) static void send_byte(int to)
{
    if (write(to, "x", 1) != 1)
        exit(1);
}

__attribute__((noinline)) static void await_byte(int from)
{
    char byte = 0;
    if (read(from, &byte, 1) != 1)
        exit(1);
}

static double cpu_microseconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return 1e6 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

int main(int count, char **words)
{
    const long trips = count > 1 ? atol(words[1]) : 10000;
    int there[2];
    int back[2];
    if (pipe(there) != 0 || pipe(back) != 0)
        return 1;
    if (fork() == 0) {
        for (long trip = 0; trip < trips; trip++) {
            await_byte(there[0]);
            send_byte(back[1]);
        }
        return 0;
    }
    for (long trip = 0; trip < trips; trip++) {
        send_byte(there[1]);
        await_byte(back[0]);
    }
    wait(NULL);
    printf("%.1f\n",
           (cpu_microseconds(RUSAGE_SELF) + cpu_microseconds(RUSAGE_CHILDREN)) / (double)trips);
    return 0;
}
