/* Keys, ciphertexts and signatures of one algorithm, both ways between BoringSSL and libpqhybrid. */
#include <openssl/bytestring.h>
#include <openssl/evp.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == PQH_OK)

enum { ROOM = 8192 };
static const uint8_t MESSAGE[] = "message", CONTEXT[] = "context";
static const pqh_alg *alg;
static const EVP_PKEY_ALG *boring;

/* BoringSSL has no key files for X-Wing, so its keys cross raw. */
static int has_files(void) { return boring != EVP_pkey_xwing(); }

static size_t marshal(int (*write)(CBB *, const EVP_PKEY *), const EVP_PKEY *key, uint8_t *out) {
    CBB builder;
    CHECK(CBB_init_fixed(&builder, out, ROOM) && write(&builder, key) && CBB_flush(&builder));
    return CBB_len(&builder);
}

static void import_from_boring(const EVP_PKEY *key, pqh_private_key **private_key, pqh_public_key **public_key) {
    uint8_t bytes[ROOM];
    size_t len = ROOM;
    uint32_t kind = pqh_alg_kind(alg);
    if (has_files()) {
        OK(pqh_private_key_parse(kind, bytes, marshal(EVP_marshal_private_key, key, bytes), NULL, 0, private_key, NULL));
        OK(pqh_public_key_parse(kind, bytes, marshal(EVP_marshal_public_key, key, bytes), public_key, NULL));
        return;
    }
    CHECK(EVP_PKEY_get_private_seed(key, bytes, &len));
    OK(pqh_private_key_from_raw(alg, bytes, len, private_key, NULL));
    len = ROOM;
    CHECK(EVP_PKEY_get_raw_public_key(key, bytes, &len));
    OK(pqh_public_key_from_raw(alg, bytes, len, public_key, NULL));
}

static EVP_PKEY *export_to_boring(pqh_bytes *bytes, int is_private) {
    const uint8_t *data = pqh_bytes_data(bytes);
    size_t len = pqh_bytes_len(bytes);
    EVP_PKEY *key = has_files()
                        ? (is_private ? EVP_PKEY_from_private_key_info : EVP_PKEY_from_subject_public_key_info)(data, len, &boring, 1)
                        : (is_private ? EVP_PKEY_from_private_seed : EVP_PKEY_from_raw_public_key)(boring, data, len);
    CHECK(key);
    pqh_bytes_free(bytes);
    return key;
}

static void cross_kem(pqh_private_key *our_private, pqh_public_key *our_public, EVP_PKEY *their_private, EVP_PKEY *their_public) {
    uint8_t ciphertext[ROOM], sent[32], received[32];
    size_t len, secret_len = 32;
    OK(pqh_encapsulate(our_public, sent, 32, &secret_len, ciphertext, ROOM, &len));
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(their_private, NULL);
    CHECK(EVP_PKEY_decapsulate_init(context, NULL) && EVP_PKEY_decapsulate(context, received, &secret_len, ciphertext, len));
    CHECK(memcmp(sent, received, 32) == 0);

    context = EVP_PKEY_CTX_new(their_public, NULL);
    CHECK(EVP_PKEY_encapsulate_init(context, NULL) && EVP_PKEY_encapsulate(context, ciphertext, &len, sent, &secret_len));
    OK(pqh_decapsulate(our_private, ciphertext, len, received, 32, &secret_len));
    CHECK(memcmp(sent, received, 32) == 0);
}

static void cross_signature(pqh_private_key *our_private, pqh_public_key *our_public, EVP_PKEY *their_private, EVP_PKEY *their_public) {
    uint8_t signature[ROOM];
    size_t len;
    EVP_PKEY_CTX *options;
    OK(pqh_sign(our_private, MESSAGE, sizeof MESSAGE, CONTEXT, sizeof CONTEXT, signature, ROOM, &len));
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(EVP_DigestVerifyInit(context, &options, NULL, NULL, their_public));
    CHECK(EVP_PKEY_CTX_set1_signature_context_string(options, CONTEXT, sizeof CONTEXT));
    CHECK(EVP_DigestVerify(context, signature, len, MESSAGE, sizeof MESSAGE));

    context = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignInit(context, &options, NULL, NULL, their_private));
    CHECK(EVP_PKEY_CTX_set1_signature_context_string(options, CONTEXT, sizeof CONTEXT));
    CHECK(EVP_DigestSign(context, signature, &len, MESSAGE, sizeof MESSAGE));
    OK(pqh_verify(our_public, MESSAGE, sizeof MESSAGE, CONTEXT, sizeof CONTEXT, signature, len));
    CHECK(pqh_verify(our_public, MESSAGE, sizeof MESSAGE, NULL, 0, signature, len) == PQH_ERR_INVALID_SIGNATURE);
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        const EVP_PKEY_ALG *alg;
    } shared[] = {
        {"ML-KEM-768", EVP_pkey_ml_kem_768()}, {"ML-KEM-1024", EVP_pkey_ml_kem_1024()},
        {"X-Wing", EVP_pkey_xwing()},          {"ML-DSA-44", EVP_pkey_ml_dsa_44()},
        {"ML-DSA-65", EVP_pkey_ml_dsa_65()},   {"ML-DSA-87", EVP_pkey_ml_dsa_87()},
    };
    CHECK(argc == 2);
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        if (strcmp(shared[i].name, argv[1]) == 0) boring = shared[i].alg;
    CHECK(boring);
    OK(pqh_alg_find(argv[1], &alg, NULL));
    void (*cross)(pqh_private_key *, pqh_public_key *, EVP_PKEY *, EVP_PKEY *) =
        pqh_alg_kind(alg) == PQH_KIND_KEM ? cross_kem : cross_signature;

    pqh_private_key *private_key;
    pqh_public_key *public_key;
    EVP_PKEY *theirs = EVP_PKEY_generate_from_alg(boring);
    import_from_boring(theirs, &private_key, &public_key);
    cross(private_key, public_key, theirs, theirs);

    pqh_bytes *private_bytes, *public_bytes;
    uint32_t format = has_files() ? PQH_FORMAT_DER : PQH_FORMAT_RAW;
    OK(pqh_private_key_generate(alg, &private_key));
    OK(pqh_private_key_public(private_key, &public_key));
    OK(pqh_private_key_export(private_key, format, &private_bytes));
    OK(pqh_public_key_export(public_key, format, &public_bytes));
    cross(private_key, public_key, export_to_boring(private_bytes, 1), export_to_boring(public_bytes, 0));
    puts("crossed");
    return 0;
}
