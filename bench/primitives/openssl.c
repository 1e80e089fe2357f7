/* OpenSSL 3.5 or later. It keeps its contexts and its fetched algorithms, which is its best case. */
#include <openssl/evp.h>

#include "worker.h"

struct keys {
    const char *type;
    const EVP_MD *digest; /* ECDSA only */
    EVP_PKEY *key;
    EVP_PKEY_CTX *generator, *importer, *encapsulator, *decapsulator, *signer, *verifier;
    EVP_SIGNATURE *signature;
    uint8_t raw[ROOM], output[ROOM];
    size_t raw_len, output_len;
};

static size_t export_public(EVP_PKEY *key, uint8_t *raw) {
    size_t len;
    CHECK(EVP_PKEY_get_octet_string_param(key, "encoded-pub-key", raw, ROOM, &len) ||
          EVP_PKEY_get_octet_string_param(key, "pub", raw, ROOM, &len));
    return len;
}

static void keygen(void *state) {
    EVP_PKEY *key = NULL;
    uint8_t raw[ROOM];
    CHECK(EVP_PKEY_keygen(((struct keys *)state)->generator, &key) == 1);
    export_public(key, raw);
    EVP_PKEY_free(key);
}

static EVP_PKEY_CTX *import(struct keys *keys) {
    EVP_PKEY *key = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_octet_string("pub", keys->raw, keys->raw_len), OSSL_PARAM_END};
    CHECK(EVP_PKEY_fromdata(keys->importer, &key, EVP_PKEY_PUBLIC_KEY, params) == 1);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_PKEY_free(key);
    return context;
}

static size_t encapsulate_with(EVP_PKEY_CTX *context, uint8_t *ciphertext) {
    uint8_t secret[100];
    size_t secret_len = sizeof secret, ciphertext_len = ROOM;
    CHECK(EVP_PKEY_encapsulate(context, ciphertext, &ciphertext_len, secret, &secret_len) == 1);
    return ciphertext_len;
}

static void encapsulate(void *state) {
    uint8_t ciphertext[ROOM];
    encapsulate_with(((struct keys *)state)->encapsulator, ciphertext);
}

static void encapsulate_fresh(void *state) {
    uint8_t ciphertext[ROOM];
    EVP_PKEY_CTX *context = import(state);
    CHECK(EVP_PKEY_encapsulate_init(context, NULL) == 1);
    encapsulate_with(context, ciphertext);
    EVP_PKEY_CTX_free(context);
}

static void decapsulate(void *state) {
    struct keys *keys = state;
    uint8_t secret[100];
    size_t len = sizeof secret;
    CHECK(EVP_PKEY_decapsulate(keys->decapsulator, secret, &len, keys->output, keys->output_len) == 1);
}

/* ECDSA takes a digest, and the others the message. */
static size_t to_be_signed(const struct keys *keys, const uint8_t *message, uint8_t *out) {
    unsigned len = MESSAGE_LEN;
    memcpy(out, message, MESSAGE_LEN);
    if (keys->digest) CHECK(EVP_Digest(message, MESSAGE_LEN, out, &len, keys->digest, NULL));
    return len;
}

static size_t sign_message(struct keys *keys, const uint8_t *message, uint8_t *signature) {
    uint8_t input[MESSAGE_LEN];
    size_t len = ROOM, input_len = to_be_signed(keys, message, input);
    CHECK(EVP_PKEY_sign(keys->signer, signature, &len, input, input_len) == 1);
    return len;
}

static void sign(void *state) {
    uint8_t signature[ROOM];
    sign_message(state, next_message(), signature);
}

static void verify_with(struct keys *keys, EVP_PKEY_CTX *context) {
    uint8_t input[MESSAGE_LEN];
    size_t input_len = to_be_signed(keys, MESSAGE, input);
    CHECK(EVP_PKEY_verify(context, keys->output, keys->output_len, input, input_len) == 1);
}

static void verify(void *state) { verify_with(state, ((struct keys *)state)->verifier); }

static void verify_fresh(void *state) {
    struct keys *keys = state;
    EVP_PKEY_CTX *context = import(keys);
    CHECK(EVP_PKEY_verify_message_init(context, keys->signature, NULL) == 1);
    verify_with(keys, context);
    EVP_PKEY_CTX_free(context);
}

static struct step prepare(const char *algorithm, const char *operation) {
    struct keys *keys = calloc(1, sizeof *keys);
    CHECK(keys);
    int p256 = IS(algorithm, "ECDSA-P256-SHA256"), is_ecdsa = p256 || IS(algorithm, "ECDSA-P384-SHA384");
    keys->type = is_ecdsa ? "EC" : algorithm;
    keys->generator = EVP_PKEY_CTX_new_from_name(NULL, keys->type, NULL);
    keys->importer = EVP_PKEY_CTX_new_from_name(NULL, keys->type, NULL);
    if (!keys->generator || IS(algorithm, "X25519")) return (struct step){NULL, NULL};

    CHECK(EVP_PKEY_keygen_init(keys->generator) == 1 && EVP_PKEY_fromdata_init(keys->importer) == 1);
    if (is_ecdsa) CHECK(EVP_PKEY_CTX_set_group_name(keys->generator, p256 ? "P-256" : "P-384") == 1);
    CHECK(EVP_PKEY_keygen(keys->generator, &keys->key) == 1);
    keys->raw_len = export_public(keys->key, keys->raw);

    EVP_PKEY_CTX *first = EVP_PKEY_CTX_new_from_pkey(NULL, keys->key, NULL);
    EVP_PKEY_CTX *second = EVP_PKEY_CTX_new_from_pkey(NULL, keys->key, NULL);
    if (strstr(algorithm, "KEM")) {
        CHECK(EVP_PKEY_encapsulate_init(keys->encapsulator = first, NULL) == 1);
        CHECK(EVP_PKEY_decapsulate_init(keys->decapsulator = second, NULL) == 1);
        keys->output_len = encapsulate_with(first, keys->output);
        return CHOOSE(operation, keys, keygen, encapsulate, encapsulate_fresh, decapsulate);
    }
    if (is_ecdsa) {
        keys->digest = EVP_MD_fetch(NULL, p256 ? "SHA256" : "SHA384", NULL);
        CHECK(EVP_PKEY_sign_init(first) == 1 && EVP_PKEY_verify_init(second) == 1);
    } else {
        keys->signature = EVP_SIGNATURE_fetch(NULL, algorithm, NULL);
        CHECK(EVP_PKEY_sign_message_init(first, keys->signature, NULL) == 1);
        CHECK(EVP_PKEY_verify_message_init(second, keys->signature, NULL) == 1);
    }
    keys->signer = first;
    keys->verifier = second;
    keys->output_len = sign_message(keys, MESSAGE, keys->output);
    return CHOOSE(operation, keys, keygen, NULL, NULL, NULL, sign, verify, is_ecdsa ? NULL : verify_fresh);
}
