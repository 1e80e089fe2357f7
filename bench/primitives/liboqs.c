/* liboqs. Its keys are bytes, so one that is used again is no faster than a new one. */
#include <oqs/oqs.h>

#include "worker.h"

struct keys {
    OQS_KEM *kem;
    OQS_SIG *sig;
    uint8_t secret[ROOM], raw[ROOM], output[ROOM], shared[32];
    size_t output_len;
};

#define STEP(name, call)                \
    static void name(void *state) {     \
        struct keys *keys = state;      \
        CHECK((call) == OQS_SUCCESS);   \
    }

STEP(kem_keygen, OQS_KEM_keypair(keys->kem, keys->raw, keys->secret))
STEP(encapsulate, OQS_KEM_encaps(keys->kem, keys->output, keys->shared, keys->raw))
STEP(decapsulate, OQS_KEM_decaps(keys->kem, keys->shared, keys->output, keys->secret))
STEP(dsa_keygen, OQS_SIG_keypair(keys->sig, keys->raw, keys->secret))
STEP(sign, OQS_SIG_sign(keys->sig, keys->output, &keys->output_len, next_message(), MESSAGE_LEN, keys->secret))
STEP(sign_fixed, OQS_SIG_sign(keys->sig, keys->output, &keys->output_len, MESSAGE, MESSAGE_LEN, keys->secret))
STEP(verify, OQS_SIG_verify(keys->sig, MESSAGE, MESSAGE_LEN, keys->output, keys->output_len, keys->raw))

static struct step prepare(const char *algorithm, const char *operation) {
    struct keys *keys = calloc(1, sizeof *keys);
    CHECK(keys);
    OQS_init();
    if (strstr(algorithm, "ML-KEM-") == algorithm) {
        CHECK(keys->kem = OQS_KEM_new(algorithm));
        kem_keygen(keys);
        encapsulate(keys);
        return CHOOSE(operation, keys, kem_keygen, encapsulate, encapsulate, decapsulate);
    }
    if (strstr(algorithm, "ML-DSA-") != algorithm) return (struct step){NULL, NULL};
    CHECK(keys->sig = OQS_SIG_new(algorithm));
    dsa_keygen(keys);
    sign_fixed(keys);
    return CHOOSE(operation, keys, dsa_keygen, NULL, NULL, NULL, sign, verify, verify);
}
