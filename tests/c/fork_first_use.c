/* Forks while another thread makes the process's first calls, after the delay in the argument. */

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static int delay, ready, started;

static void first_calls(void) {
    CHECK(pqh_hpke_options_default());
    pair_free(pair_new(alg_named("X-Wing")));
}

static void *race(void *unused) {
    __atomic_store_n(&ready, 1, __ATOMIC_SEQ_CST);
    while (!__atomic_load_n(&started, __ATOMIC_SEQ_CST)) continue;
    for (volatile int i = 0; i < delay; i++) continue;
    first_calls();
    return unused;
}

int main(int argc, char **argv) {
    pthread_t thread;
    int status;
    CHECK(argc == 2);
    delay = atoi(argv[1]);
    CHECK(pthread_create(&thread, NULL, race, NULL) == 0);
    while (!__atomic_load_n(&ready, __ATOMIC_SEQ_CST)) continue;
    __atomic_store_n(&started, 1, __ATOMIC_SEQ_CST);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        first_calls();
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    return 0;
}
