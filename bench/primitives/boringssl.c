/* BoringSSL, through its low-level calls, which are its fastest. */
#include <openssl/bytestring.h>
#include <openssl/curve25519.h>
#include <openssl/ec_key.h>
#include <openssl/ecdsa.h>
#include <openssl/evp.h>
#include <openssl/mldsa.h>
#include <openssl/mlkem.h>
#include <openssl/xwing.h>

#include "worker.h"

struct keys {
    union {
        struct MLKEM768_private_key ml_kem;
        struct XWING_private_key x_wing;
        struct MLDSA65_private_key ml_dsa;
        uint8_t curve[64];
    } secret;
    union {
        struct MLKEM768_public_key ml_kem;
        struct MLDSA65_public_key ml_dsa;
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

static int parse_ml_kem(struct keys *keys) {
    CBS raw = {keys->raw, MLKEM768_PUBLIC_KEY_BYTES};
    return MLKEM768_parse_public_key(&keys->kept.ml_kem, &raw);
}
STEP(ml_kem_keygen, MLKEM768_generate_key(keys->raw, NULL, &keys->secret.ml_kem))
STEP(ml_kem_encapsulate, MLKEM768_encap(keys->output, keys->shared, &keys->kept.ml_kem))
STEP(ml_kem_encapsulate_fresh, CHECK(parse_ml_kem(keys)); ml_kem_encapsulate(keys))
STEP(ml_kem_decapsulate, CHECK(MLKEM768_decap(keys->shared, keys->output, MLKEM768_CIPHERTEXT_BYTES, &keys->secret.ml_kem)))

STEP(x25519_keygen, X25519_keypair(keys->raw, keys->secret.curve))
STEP(x25519_encapsulate, uint8_t ephemeral[32]; X25519_keypair(keys->output, ephemeral);
     CHECK(X25519(keys->shared, ephemeral, keys->raw)))
STEP(x25519_decapsulate, CHECK(X25519(keys->shared, keys->secret.curve, keys->output)))

STEP(x_wing_keygen, CHECK(XWING_generate_key(keys->raw, &keys->secret.x_wing)))
STEP(x_wing_encapsulate, CHECK(XWING_encap(keys->output, keys->shared, keys->raw)))
STEP(x_wing_decapsulate, CHECK(XWING_decap(keys->shared, keys->output, &keys->secret.x_wing)))

static int parse_ml_dsa(struct keys *keys) {
    CBS raw = {keys->raw, MLDSA65_PUBLIC_KEY_BYTES};
    return MLDSA65_parse_public_key(&keys->kept.ml_dsa, &raw);
}
STEP(ml_dsa_keygen, CHECK(MLDSA65_generate_key(keys->raw, keys->shared, &keys->secret.ml_dsa)))
STEP(ml_dsa_sign, CHECK(MLDSA65_sign(keys->output, &keys->secret.ml_dsa, next_message(), MESSAGE_LEN, NULL, 0)))
STEP(ml_dsa_verify, CHECK(MLDSA65_verify(&keys->kept.ml_dsa, keys->output, MLDSA65_SIGNATURE_BYTES, MESSAGE, MESSAGE_LEN, NULL, 0)))
STEP(ml_dsa_verify_fresh, CHECK(parse_ml_dsa(keys)); ml_dsa_verify(keys))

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
    if (IS(algorithm, "ML-KEM-768")) {
        ml_kem_keygen(keys);
        ml_kem_encapsulate_fresh(keys);
        return CHOOSE(operation, keys, ml_kem_keygen, ml_kem_encapsulate, ml_kem_encapsulate_fresh, ml_kem_decapsulate);
    }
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
    if (IS(algorithm, "ML-DSA-65")) {
        ml_dsa_keygen(keys);
        CHECK(parse_ml_dsa(keys) && MLDSA65_sign(keys->output, &keys->secret.ml_dsa, MESSAGE, MESSAGE_LEN, NULL, 0));
        return CHOOSE(operation, keys, ml_dsa_keygen, NULL, NULL, NULL, ml_dsa_sign, ml_dsa_verify, ml_dsa_verify_fresh);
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
