/* BoringSSL, through its low-level calls, which are its fastest. */
#include <openssl/bytestring.h>
#include <openssl/curve25519.h>
#include <openssl/ec_key.h>
#include <openssl/ecdsa.h>
#include <openssl/evp.h>
#include <openssl/mldsa.h>
#include <openssl/mlkem.h>
#include <openssl/slhdsa.h>
#include <openssl/xwing.h>

#include "worker.h"

struct keys {
    union {
        struct MLKEM768_private_key MLKEM768;
        struct MLKEM1024_private_key MLKEM1024;
        struct XWING_private_key x_wing;
        struct MLDSA44_private_key MLDSA44;
        struct MLDSA65_private_key MLDSA65;
        struct MLDSA87_private_key MLDSA87;
        uint8_t curve[64];
        uint8_t slh_dsa[SLHDSA_SHA2_128S_PRIVATE_KEY_BYTES];
    } secret;
    union {
        struct MLKEM768_public_key MLKEM768;
        struct MLKEM1024_public_key MLKEM1024;
        struct MLDSA44_public_key MLDSA44;
        struct MLDSA65_public_key MLDSA65;
        struct MLDSA87_public_key MLDSA87;
    } kept;
    EC_KEY *ecdsa;
    const EVP_MD *digest;
    uint8_t raw[ROOM], output[ROOM], shared[32];
    unsigned output_len;
};

/* No step is given to two threads, so each writes its results into its own `struct keys`. */
#define STEP(name, ...)              \
    static void name(void *state) {  \
        struct keys *keys = state;   \
        __VA_ARGS__;                 \
    }

#define PARSE(SET)                                       \
    CBS raw = {keys->raw, SET##_PUBLIC_KEY_BYTES};       \
    CHECK(SET##_parse_public_key(&keys->kept.SET, &raw))

#define ML_KEM(SET)                                                                                 \
    STEP(SET##_keygen_step, SET##_generate_key(keys->raw, NULL, &keys->secret.SET))                 \
    STEP(SET##_encap_step, SET##_encap(keys->output, keys->shared, &keys->kept.SET))                \
    STEP(SET##_fresh_step, PARSE(SET); SET##_encap_step(keys))                                      \
    STEP(SET##_decap_step,                                                                          \
         CHECK(SET##_decap(keys->shared, keys->output, SET##_CIPHERTEXT_BYTES, &keys->secret.SET))) \
    static struct step prepare_##SET(struct keys *keys, const char *operation) {                    \
        SET##_keygen_step(keys);                                                                    \
        SET##_fresh_step(keys);                                                                     \
        return CHOOSE(operation, keys, SET##_keygen_step, SET##_encap_step, SET##_fresh_step,       \
                      SET##_decap_step);                                                            \
    }
ML_KEM(MLKEM768)
ML_KEM(MLKEM1024)

STEP(x25519_keygen, X25519_keypair(keys->raw, keys->secret.curve))
STEP(x25519_encapsulate, uint8_t ephemeral[32]; X25519_keypair(keys->output, ephemeral);
     CHECK(X25519(keys->shared, ephemeral, keys->raw)))
STEP(x25519_decapsulate, CHECK(X25519(keys->shared, keys->secret.curve, keys->output)))

STEP(x_wing_keygen, CHECK(XWING_generate_key(keys->raw, &keys->secret.x_wing)))
STEP(x_wing_encapsulate, CHECK(XWING_encap(keys->output, keys->shared, keys->raw)))
STEP(x_wing_decapsulate, CHECK(XWING_decap(keys->shared, keys->output, &keys->secret.x_wing)))

#define ML_DSA(SET)                                                                                  \
    STEP(SET##_sign_step,                                                                            \
         CHECK(SET##_sign(keys->output, &keys->secret.SET, next_message(), MESSAGE_LEN, NULL, 0)))   \
    STEP(SET##_verify_step, CHECK(SET##_verify(&keys->kept.SET, keys->output, SET##_SIGNATURE_BYTES, \
                                               MESSAGE, MESSAGE_LEN, NULL, 0)))                      \
    STEP(SET##_fresh_step, PARSE(SET); SET##_verify_step(keys))                                      \
    static struct step prepare_##SET(struct keys *keys, const char *operation) {                     \
        CHECK(SET##_generate_key(keys->raw, keys->shared, &keys->secret.SET));                       \
        CHECK(SET##_sign(keys->output, &keys->secret.SET, MESSAGE, MESSAGE_LEN, NULL, 0));           \
        SET##_fresh_step(keys);                                                                      \
        return CHOOSE(operation, keys, NULL, NULL, NULL, NULL, SET##_sign_step, SET##_verify_step,   \
                      SET##_fresh_step);                                                             \
    }
ML_DSA(MLDSA44)
ML_DSA(MLDSA65)
ML_DSA(MLDSA87)

STEP(slh_dsa_sign, CHECK(SLHDSA_SHA2_128S_sign(keys->output, keys->secret.slh_dsa, next_message(), MESSAGE_LEN, NULL, 0)))
STEP(slh_dsa_verify, CHECK(SLHDSA_SHA2_128S_verify(keys->output, SLHDSA_SHA2_128S_SIGNATURE_BYTES, keys->raw, MESSAGE, MESSAGE_LEN, NULL, 0)))

STEP(ed25519_keygen, ED25519_keypair(keys->raw, keys->secret.curve))
STEP(ed25519_sign, CHECK(ED25519_sign(keys->output, next_message(), MESSAGE_LEN, keys->secret.curve)))
STEP(ed25519_verify, CHECK(ED25519_verify(MESSAGE, MESSAGE_LEN, keys->output, keys->raw)))

static void ecdsa_sign_message(struct keys *keys, const uint8_t *message) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned len;
    CHECK(EVP_Digest(message, MESSAGE_LEN, digest, &len, keys->digest, NULL));
    CHECK(ECDSA_sign(0, digest, len, keys->output, &keys->output_len, keys->ecdsa));
}
STEP(ecdsa_sign, ecdsa_sign_message(keys, next_message()))
STEP(ecdsa_verify, uint8_t digest[EVP_MAX_MD_SIZE]; unsigned len;
     CHECK(EVP_Digest(MESSAGE, MESSAGE_LEN, digest, &len, keys->digest, NULL));
     CHECK(ECDSA_verify(0, digest, len, keys->output, keys->output_len, keys->ecdsa)))

static struct step prepare(const char *algorithm, const char *operation) {
    struct keys *keys = calloc(1, sizeof *keys);
    CHECK(keys);
    if (IS(algorithm, "ML-KEM-768")) return prepare_MLKEM768(keys, operation);
    if (IS(algorithm, "ML-KEM-1024")) return prepare_MLKEM1024(keys, operation);
    if (IS(algorithm, "ML-DSA-44")) return prepare_MLDSA44(keys, operation);
    if (IS(algorithm, "ML-DSA-65")) return prepare_MLDSA65(keys, operation);
    if (IS(algorithm, "ML-DSA-87")) return prepare_MLDSA87(keys, operation);
    if (IS(algorithm, "X25519")) {
        x25519_keygen(keys);
        x25519_encapsulate(keys);
        return CHOOSE(operation, keys, x25519_keygen, x25519_encapsulate, x25519_encapsulate, x25519_decapsulate);
    }
    if (IS(algorithm, "X-Wing")) {
        x_wing_keygen(keys);
        x_wing_encapsulate(keys);
        return CHOOSE(operation, keys, x_wing_keygen, x_wing_encapsulate, x_wing_encapsulate, x_wing_decapsulate);
    }
    if (IS(algorithm, "SLH-DSA-SHA2-128s")) {
        SLHDSA_SHA2_128S_generate_key(keys->raw, keys->secret.slh_dsa);
        CHECK(SLHDSA_SHA2_128S_sign(keys->output, keys->secret.slh_dsa, MESSAGE, MESSAGE_LEN, NULL, 0));
        return CHOOSE(operation, keys, NULL, NULL, NULL, NULL, slh_dsa_sign, slh_dsa_verify);
    }
    if (IS(algorithm, "Ed25519")) {
        ed25519_keygen(keys);
        CHECK(ED25519_sign(keys->output, MESSAGE, MESSAGE_LEN, keys->secret.curve));
        return CHOOSE(operation, keys, ed25519_keygen, NULL, NULL, NULL, ed25519_sign, ed25519_verify, ed25519_verify);
    }
    int p256 = IS(algorithm, "ECDSA-P256-SHA256");
    if (!p256 && !IS(algorithm, "ECDSA-P384-SHA384")) return (struct step){NULL, NULL};
    keys->digest = p256 ? EVP_sha256() : EVP_sha384();
    keys->ecdsa = EC_KEY_new_by_curve_name(p256 ? NID_X9_62_prime256v1 : NID_secp384r1);
    CHECK(keys->ecdsa && EC_KEY_generate_key(keys->ecdsa));
    ecdsa_sign_message(keys, MESSAGE);
    return CHOOSE(operation, keys, NULL, NULL, NULL, NULL, ecdsa_sign, ecdsa_verify);
}
