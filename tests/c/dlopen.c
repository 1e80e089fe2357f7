/* Loads and unloads the library in a loop. Each thread exits after the dlclose, which is when a
 * thread-local destructor in an unmapped library would crash. */

#include <pqhybrid.h>
#include <pthread.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, flags) LoadLibraryA(path)
#define dlsym(library, name) ((void *)GetProcAddress(library, name))
#define dlclose(library) (!FreeLibrary(library))
#else
#include <dlfcn.h>
#endif

#define CALL(library, name) ((__typeof__(&name))dlsym(library, #name))

enum { THREADS = 4, ROUNDS = 25 };

static const char *path;
static pthread_barrier_t all_closed;

static void *use(void *unused) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const pqh_alg *alg;
    pqh_private_key *key;
    uint8_t sig[4096];
    size_t sig_len;
    if (!library || CALL(library, pqh_alg_find)("MLDSA65-ECDSA-P256-SHA512", &alg, NULL) ||
        CALL(library, pqh_private_key_generate)(alg, &key) ||
        CALL(library, pqh_sign)(key, NULL, 0, NULL, 0, sig, sizeof sig, &sig_len)) {
        exit(1);
    }
    CALL(library, pqh_private_key_free)(key);
    if (dlclose(library)) {
        exit(2);
    }
    pthread_barrier_wait(&all_closed);
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 2 || pthread_barrier_init(&all_closed, NULL, THREADS)) {
        return 3;
    }
    path = argv[1];
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) {
            if (pthread_create(&threads[i], NULL, use, NULL)) {
                return 3;
            }
        }
        for (int i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
        }
    }
    return 0;
}
