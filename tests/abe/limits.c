/* Passes each limit of ABE, with one second of CPU time and 128 MB of memory for them all. */

#include <assert.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { MIB = 1 << 20, MANY = 100000 };

static char text[16 * MIB];
static char names[MANY][8];
static const char *labels[MANY];

static pqh_status parse_repeated(const char *piece, size_t len) {
    size_t piece_len = strlen(piece);
    for (size_t i = 0; i < len; i++) text[i] = piece[i % piece_len];
    pqh_abe_policy *policy;
    return pqh_abe_policy_parse(text, len, &policy, NULL);
}

int main(void) {
    /* RLIMIT_DATA leaves out read-only mappings, such as this message. */
    size_t huge_len = UINT32_MAX;
    const uint8_t *huge = mmap(NULL, huge_len, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(huge != MAP_FAILED);
    assert(setrlimit(RLIMIT_DATA, &(struct rlimit){128 * MIB, 128 * MIB}) == 0);
    assert(setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}) == 0);

    assert(parse_repeated(" ", sizeof text) == PQH_ERR_LIMIT_EXCEEDED);
    assert(parse_repeated("(", MIB) == PQH_ERR_LIMIT_EXCEEDED);
    assert(parse_repeated("not ", MIB) == PQH_ERR_LIMIT_EXCEEDED);
    assert(parse_repeated("a:1 or ", MIB) == PQH_ERR_LIMIT_EXCEEDED);

    pqh_abe_public_key *public_key;
    pqh_abe_master_key *master_key;
    pqh_abe_attribute_key *key;
    assert(pqh_abe_public_key_parse(huge, huge_len, &public_key, NULL) == PQH_ERR_LIMIT_EXCEEDED);
    assert(pqh_abe_master_key_parse(huge, huge_len, &master_key, NULL) == PQH_ERR_LIMIT_EXCEEDED);
    assert(pqh_abe_attribute_key_parse(huge, huge_len, &key, NULL) == PQH_ERR_LIMIT_EXCEEDED);

    assert(pqh_abe_setup(&public_key, &master_key) == PQH_OK);
    for (size_t i = 0; i < MANY; i++) {
        snprintf(names[i], sizeof names[i], "a%zu", i);
        labels[i] = names[i];
    }
    assert(pqh_abe_issue(master_key, labels, labels, MANY, &key, NULL) == PQH_ERR_LIMIT_EXCEEDED);

    pqh_abe_policy *policy;
    size_t len;
    assert(pqh_abe_policy_parse("a0: a0", 6, &policy, NULL) == PQH_OK);
    assert(pqh_abe_encrypt(public_key, policy, huge, huge_len, NULL, 0, &len, NULL) ==
           PQH_ERR_LIMIT_EXCEEDED);

    assert(pqh_abe_issue(master_key, labels, labels, 1, &key, NULL) == PQH_OK);
    assert(pqh_abe_decrypt(key, huge, huge_len, NULL, 0, &len) == PQH_ERR_DECRYPTION_FAILED);
    return 0;
}
