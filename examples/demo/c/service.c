/* A service that takes its algorithms from ./policy.toml and its keys from ./service.ring. */
#include <string.h>

#include "common.h"

static pqh_keyring *load_ring(void) {
    buffer toml = read_file("policy.toml"), file = read_file("service.ring");
    pqh_policy *policy;
    pqh_keyring *ring;
    check(pqh_policy_parse((const char *)toml.data, toml.len, &policy, &detail));
    check(pqh_keyring_parse(policy, file.data, file.len, NULL, 0, &ring, &detail));
    return ring;
}

/* Sign, seal, open and rewrap all have this shape. */
typedef pqh_status operation(const pqh_keyring *, const uint8_t *, size_t, const uint8_t *, size_t,
                             uint8_t *, size_t, size_t *, pqh_bytes **);

/* The first call, without a buffer, learns the size of the result. */
static void apply(operation *call, const char *path) {
    pqh_keyring *ring = load_ring();
    buffer in = read_file(path), out = {NULL, 0};
    pqh_status status = call(ring, in.data, in.len, NULL, 0, NULL, 0, &out.len, &detail);
    if (status == PQH_ERR_BUFFER_TOO_SMALL) {
        pqh_bytes_free(detail);
        out = allocate(out.len);
        status = call(ring, in.data, in.len, NULL, 0, out.data, out.len, &out.len, &detail);
    }
    check(status);
    if (out.len) write_all(stdout, out.data, out.len);
    pqh_keyring_free(ring);
}

static void verify(const char *message_path, const char *signature_path) {
    pqh_keyring *ring = load_ring();
    buffer msg = read_file(message_path), sig = read_file(signature_path);
    size_t index;
    pqh_public_key *matched;
    check(pqh_keyring_verify(ring, msg.data, msg.len, NULL, 0, sig.data, sig.len, &index, &detail));
    check(pqh_keyring_key_at(ring, index, &matched));
    puts(pqh_alg_name(pqh_public_key_alg(matched)));
    pqh_keyring_free(ring);
}

int main(int argc, char **argv) {
    make_output_binary();
    if (argc == 3 && !strcmp(argv[1], "sign")) apply(pqh_keyring_sign, argv[2]);
    else if (argc == 3 && !strcmp(argv[1], "seal")) apply(pqh_keyring_seal, argv[2]);
    else if (argc == 3 && !strcmp(argv[1], "open")) apply(pqh_keyring_open, argv[2]);
    else if (argc == 3 && !strcmp(argv[1], "rewrap")) apply(pqh_keyring_rewrap, argv[2]);
    else if (argc == 4 && !strcmp(argv[1], "verify")) verify(argv[2], argv[3]);
    else {
        fputs("usage: service sign|seal|open|rewrap FILE > RESULT\n"
              "       service verify MESSAGE SIGNATURE\n",
              stderr);
        return 2;
    }
    return 0;
}
