/* Key exchange and signatures through key files. No algorithm is named here. */
#include <string.h>

#include "common.h"

/* Windows ignores the mode: there, a new file is as private as its folder. */
static void create_file(const char *path, const uint8_t *data, size_t len) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0600);
    if (descriptor < 0) die(path);
    FILE *file = fdopen(descriptor, "wb");
    write_all(file, data, len);
    fclose(file);
}

static pqh_private_key *load_private(uint32_t kind, const char *path) {
    buffer pem = read_file(path);
    pqh_private_key *key;
    check(pqh_private_key_parse(kind, pem.data, pem.len, NULL, 0, &key, &detail));
    return key;
}

static pqh_public_key *load_public(uint32_t kind, const char *path) {
    buffer pem = read_file(path);
    pqh_public_key *key;
    check(pqh_public_key_parse(kind, pem.data, pem.len, &key, &detail));
    return key;
}

static void generate(const char *name, const char *private_path, const char *public_path) {
    const pqh_alg *alg;
    pqh_private_key *key;
    pqh_public_key *public_key;
    pqh_bytes *private_pem, *public_pem;
    check(pqh_alg_find(name, &alg, &detail));
    check(pqh_private_key_generate(alg, &key));
    check(pqh_private_key_public(key, &public_key));
    check(pqh_private_key_export(key, PQH_FORMAT_PEM, &private_pem));
    check(pqh_public_key_export(public_key, PQH_FORMAT_PEM, &public_pem));
    create_file(private_path, pqh_bytes_data(private_pem), pqh_bytes_len(private_pem));
    create_file(public_path, pqh_bytes_data(public_pem), pqh_bytes_len(public_pem));
    pqh_bytes_free(private_pem);
    pqh_private_key_free(key);
}

static void encapsulate(const char *public_path, const char *ciphertext_path) {
    pqh_public_key *key = load_public(PQH_KIND_KEM, public_path);
    buffer secret = allocate(pqh_alg_shared_secret_len(pqh_public_key_alg(key)));
    buffer ct = allocate(pqh_alg_ciphertext_len(pqh_public_key_alg(key)));
    check(pqh_encapsulate(key, secret.data, secret.len, &secret.len, ct.data, ct.len, &ct.len));
    create_file(ciphertext_path, ct.data, ct.len);
    write_all(stdout, secret.data, secret.len);
}

static void decapsulate(const char *private_path, const char *ciphertext_path) {
    pqh_private_key *key = load_private(PQH_KIND_KEM, private_path);
    buffer ct = read_file(ciphertext_path);
    buffer secret = allocate(pqh_alg_shared_secret_len(pqh_private_key_alg(key)));
    check(pqh_decapsulate(key, ct.data, ct.len, secret.data, secret.len, &secret.len));
    write_all(stdout, secret.data, secret.len);
    pqh_private_key_free(key);
}

static void sign(const char *private_path, const char *message_path) {
    pqh_private_key *key = load_private(PQH_KIND_SIGNATURE, private_path);
    buffer message = read_file(message_path);
    buffer sig = allocate(pqh_alg_max_signature_len(pqh_private_key_alg(key)));
    check(pqh_sign(key, message.data, message.len, NULL, 0, sig.data, sig.len, &sig.len));
    write_all(stdout, sig.data, sig.len);
    pqh_private_key_free(key);
}

static void verify(const char *public_path, const char *message_path, const char *signature_path) {
    pqh_public_key *key = load_public(PQH_KIND_SIGNATURE, public_path);
    buffer message = read_file(message_path), sig = read_file(signature_path);
    check(pqh_verify(key, message.data, message.len, NULL, 0, sig.data, sig.len));
}

int main(int argc, char **argv) {
    make_output_binary();
    if (argc == 5 && !strcmp(argv[1], "generate")) generate(argv[2], argv[3], argv[4]);
    else if (argc == 4 && !strcmp(argv[1], "encapsulate")) encapsulate(argv[2], argv[3]);
    else if (argc == 4 && !strcmp(argv[1], "decapsulate")) decapsulate(argv[2], argv[3]);
    else if (argc == 4 && !strcmp(argv[1], "sign")) sign(argv[2], argv[3]);
    else if (argc == 5 && !strcmp(argv[1], "verify")) verify(argv[2], argv[3], argv[4]);
    else {
        fputs("usage: keys generate NAME PRIVATE PUBLIC\n"
              "       keys encapsulate PUBLIC CIPHERTEXT > SECRET\n"
              "       keys decapsulate PRIVATE CIPHERTEXT > SECRET\n"
              "       keys sign PRIVATE MESSAGE > SIGNATURE\n"
              "       keys verify PUBLIC MESSAGE SIGNATURE\n",
              stderr);
        return 2;
    }
    return 0;
}
