/* Faults come back as errors, and the keys work afterwards. These need broken_host.c. */

#ifndef FAULTS_H
#define FAULTS_H

#include "operations.h"
#include "small_stack.h"
#include <pthread.h>

static inline void check_failing_generator(void) {
    pair kem = pair_new(alg_named("X-Wing"));
    abe_system abe = abe_new(), no_abe;
    pqh_keyring *ring = keyring_new(), *no_ring;
    blob secret = blob_new(32), out = blob_new(4096);
    pqh_private_key *key;
    pqh_bytes *bytes;

    putenv("BREAK=getrandom");
    for (size_t i = 0; i < pqh_alg_count(); i++) {
        EXPECT(PQH_ERR_RANDOMNESS, pqh_private_key_generate(pqh_alg_at(i), &key));
        CHECK(!key);
    }
    EXPECT(PQH_ERR_RANDOMNESS, pqh_encapsulate(kem.public_key, OUT(secret), OUT(out)));
    CHECK(secret.len == 0 && out.len == 0);
    EXPECT(PQH_ERR_RANDOMNESS, pqh_private_key_export_encrypted(kem.private_key, PQH_FORMAT_PEM,
                                                                TEXT("secret"), &bytes));
    EXPECT(PQH_ERR_RANDOMNESS, pqh_abe_setup(&no_abe.public_key, &no_abe.master_key));
    EXPECT(PQH_ERR_RANDOMNESS, pqh_abe_issue(abe.master_key, LABELS, VALUES, 2, &no_abe.key, NULL));
    EXPECT(PQH_ERR_RANDOMNESS, pqh_keyring_rotate(ring, &no_ring, NULL));
    EXPECT(PQH_ERR_RANDOMNESS,
           pqh_keyring_seal(ring, TEXT("message"), NULL, 0, out.data, 4096, &out.len, &bytes));
    CHECK(strstr((const char *)pqh_bytes_data(bytes), "random"));
    putenv("BREAK=");

    exercise(kem);
    exercise_keyring(ring);
}

static inline void *panic_on_this_thread(void *argument) {
    pair *keys = argument;
    blob sig = blob_new(8192);
    pqh_private_key *key;
    pqh_bytes *detail;
    uint8_t seed[32] = {0};

    putenv("BREAK=stack");
    EXPECT(PQH_ERR_INTERNAL, pqh_sign(keys->private_key, TEXT("message"), NULL, 0, OUT(sig)));
    CHECK(sig.len == 0);
    EXPECT(PQH_ERR_INTERNAL, pqh_private_key_from_raw(keys->alg, seed, sizeof seed, &key, &detail));
    CHECK(!key && strstr((const char *)pqh_bytes_data(detail), "panic"));
    putenv("BREAK=");

    exercise(*keys);
    return NULL;
}

static inline void *make_keys(void *keys) {
    *(pair *)keys = pair_new(alg_named("ML-DSA-87"));
    return NULL;
}

static inline void check_panic(void) {
    /* Where there is room, so that no spare stack is left over. musl's main thread shows little. */
    pair keys;
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, 8 << 20) == 0);
    CHECK(pthread_create(&thread, &attributes, make_keys, &keys) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    on_small_stack(panic_on_this_thread, &keys);
}

#endif
