/*
 * Encrypts a large message, then decrypts it into the same buffer. Prints the peak memory of the
 * whole process, less the message and the ciphertext, in bytes.
 */

#include <assert.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not getrusage, whose peak can be that of the parent process. */
static size_t peak_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    assert(status);
    char line[256];
    size_t kib = 0;
    while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %zu", &kib);
    fclose(status);
    assert(kib > 0);
    return kib * 1024;
}

int main(int argc, char **argv) {
    assert(argc == 2);
    size_t message_len = strtoull(argv[1], NULL, 10), ct_len, len;
    uint8_t *message = malloc(message_len);
    assert(message);
    memset(message, 'm', message_len);

    pqh_abe_public_key *public_key;
    pqh_abe_master_key *master_key;
    pqh_abe_attribute_key *key;
    pqh_abe_policy *policy;
    const char *text = "country: NL or (region: EU and not tier: dev)";
    const char *label = "country", *value = "NL";
    assert(pqh_abe_setup(&public_key, &master_key) == PQH_OK);
    assert(pqh_abe_issue(master_key, &label, &value, 1, &key, NULL) == PQH_OK);
    assert(pqh_abe_policy_parse(text, strlen(text), &policy, NULL) == PQH_OK);

    assert(pqh_abe_encrypt(public_key, policy, message, message_len, NULL, 0, &ct_len, NULL) ==
           PQH_ERR_BUFFER_TOO_SMALL);
    uint8_t *ct = malloc(ct_len);
    assert(ct);
    assert(pqh_abe_encrypt(public_key, policy, message, message_len, ct, ct_len, &ct_len, NULL) ==
           PQH_OK);
    memset(message, 0, message_len);
    assert(pqh_abe_decrypt(key, ct, ct_len, message, message_len, &len) == PQH_OK);
    assert(len == message_len && message[0] == 'm' && memcmp(message, message + 1, len - 1) == 0);

    printf("%zu\n", peak_bytes() - message_len - ct_len);
    return 0;
}
