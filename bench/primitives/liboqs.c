/* liboqs. Its keys are bytes, so a kept key is no faster than a fresh one. */
#include <oqs/oqs.h>

#include "worker.h"

struct keys {
    uint8_t secret[ROOM], raw[ROOM], output[ROOM], shared[32];
    size_t output_len;
};

#define STEP(name, call)                \
    static void name(void *state) {     \
        struct keys *keys = state;      \
        CHECK((call) == OQS_SUCCESS);   \
    }

STEP(kem_keygen, OQS_KEM_ml_kem_768_keypair(keys->raw, keys->secret))
STEP(encapsulate, OQS_KEM_ml_kem_768_encaps(keys->output, keys->shared, keys->raw))
STEP(decapsulate, OQS_KEM_ml_kem_768_decaps(keys->shared, keys->output, keys->secret))
STEP(dsa_keygen, OQS_SIG_ml_dsa_65_keypair(keys->raw, keys->secret))
STEP(sign, OQS_SIG_ml_dsa_65_sign(keys->output, &keys->output_len, next_message(), MESSAGE_LEN, keys->secret))
STEP(sign_fixed, OQS_SIG_ml_dsa_65_sign(keys->output, &keys->output_len, MESSAGE, MESSAGE_LEN, keys->secret))
STEP(verify, OQS_SIG_ml_dsa_65_verify(MESSAGE, MESSAGE_LEN, keys->output, keys->output_len, keys->raw))

static struct step prepare(const char *algorithm, const char *operation) {
    struct keys *keys = calloc(1, sizeof *keys);
    CHECK(keys);
    OQS_init();
    if (IS(algorithm, "ML-KEM-768")) {
        kem_keygen(keys);
        encapsulate(keys);
        return CHOOSE(operation, keys, kem_keygen, encapsulate, encapsulate, decapsulate);
    }
    if (!IS(algorithm, "ML-DSA-65")) return (struct step){NULL, NULL};
    dsa_keygen(keys);
    sign_fixed(keys);
    return CHOOSE(operation, keys, dsa_keygen, NULL, NULL, NULL, sign, verify, verify);
}
